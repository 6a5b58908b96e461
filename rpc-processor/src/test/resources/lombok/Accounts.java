package accounts;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import lombok.Builder;
import lombok.Data;
import lombok.experimental.FieldNameConstants;

@RpcService(queue = "accounts")
public interface Accounts {
  @Data
  @Builder
  @FieldNameConstants(asEnum = true)
  class Account {
    private String owner;
  }

  Account open(@Body Account account);

  /** The type of its parameter exists only once Lombok has run. */
  @Rpc("GET /accounts?order")
  Account first(Account.Fields order);

  static String openFor(AccountsClient client, String owner) {
    return client.open(Account.builder().owner(owner).build()).getOwner();
  }
}
