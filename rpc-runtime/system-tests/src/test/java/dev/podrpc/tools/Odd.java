package dev.podrpc.tools;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The shapes of JSON that a schema is most likely to get wrong. */
@RpcService(queue = "odd.request")
public interface Odd {
  enum Colour {
    RED,
    @JsonProperty("sky-blue")
    BLUE
  }

  record Name(@JsonValue String text) {}

  record Address(String streetName, int number) {}

  record Tree(Name name, List<Tree> children) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  sealed interface Payment {}

  @JsonTypeName("card")
  record Card(String last4) implements Payment {}

  @JsonTypeName("cash")
  record Cash(int cents) implements Payment {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
  sealed interface Result<T> {}

  record Done<T>(T value) implements Result<T> {}

  record Failed<T>(String why) implements Result<T> {}

  @SuppressWarnings("ArrayRecordComponent")
  record Everything(
      @JsonUnwrapped(prefix = "home_") Address home,
      byte[] photo,
      int[] sizes,
      Set<Colour> colours,
      Map<Colour, List<Payment>> payments,
      Optional<Integer> limit,
      Duration wait_,
      BigDecimal price,
      Object anything,
      @JsonFormat(shape = JsonFormat.Shape.STRING) long id,
      @JsonFormat(shape = JsonFormat.Shape.NUMBER_INT, pattern = "NANOS") Duration goTime,
      @JsonInclude(JsonInclude.Include.NON_NULL) LocalDate dueDate,
      Tree tree,
      char initial) {}

  Everything all(@Body Everything value);

  Result<Payment> pay(Payment payment, List<String> notes);

  @Rpc("POST /v1/renamed?limit")
  String renamed(
      @JsonProperty(required = true) @JsonAlias("max") int limit,
      @JsonProperty(required = true) @JsonAlias({"dry_run", "test"}) boolean simulate);
}
