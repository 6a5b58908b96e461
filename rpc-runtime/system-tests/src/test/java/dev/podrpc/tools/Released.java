package dev.podrpc.tools;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import jakarta.validation.Valid;
import jakarta.validation.constraints.NotBlank;
import jakarta.validation.constraints.Size;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tool of 0.2.0 wrote 0.2.0/Released.json from this contract. Neither may change. */
@RpcService(queue = "released.request")
public interface Released {
  record Id(@JsonValue long number) {}

  record Account(Id id, @NotBlank String owner, @Nullable String note, OffsetDateTime opened) {}

  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  record Point(int east, int north) {}

  record Range(int low, int high) {}

  record Area(
      List<Point> corners, @JsonFormat(shape = JsonFormat.Shape.ARRAY) Range height, Range depth) {}

  record Link(int note, @JsonIgnoreProperties("note") @Nullable Link next) {}

  @Rpc("GET /accounts/{id}")
  Optional<Account> find(@Size(max = 9) String id);

  @Rpc("GET /accounts/newest")
  @Nullable Account newest();

  void open(@Valid @Body Account account);

  @Rpc("POST /transfers/{from}/{to}")
  void transfer(
      String from, String to, @JsonInclude(JsonInclude.Include.NON_NULL) @NotBlank String why);

  Stream<Area> areas(Point near);

  Link links();
}
