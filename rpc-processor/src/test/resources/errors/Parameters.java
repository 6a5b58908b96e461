package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

@RpcService(queue = "q")
interface Parameters {
  record Point(int x) {}

  @Rpc("GET /a/{at}") void objectInPath(Point at);
  // ^ [podrpc:path-type] 'at' of Parameters.objectInPath() cannot go in a path, as its type is errors.Parameters.Point. Use a String, a number, a boolean, a UUID, an enum, a java.time value or a type with @JsonValue.
  @Rpc("GET /b/{ids}") void listInPath(List<String> ids);
  // ^ [podrpc:path-type] 'ids' of Parameters.listInPath() cannot go in a path, as its type is java.util.List. Use a String, a number, a boolean, a UUID, an enum, a java.time value or a type with @JsonValue.
  @Rpc("GET /c/{id}") void nullInPath(@Nullable String id);
  // ^ [podrpc:path-nullable] 'id' of Parameters.nullInPath() fills a path segment, which cannot be absent. Remove @Nullable.
  @Rpc("GET /d?at") void objectInQuery(Point at);
  // ^ [podrpc:query-type] 'at' of Parameters.objectInQuery() cannot go in a query, as its type is errors.Parameters.Point. Use a String, a number, a boolean, a UUID, an enum, a java.time value or a type with @JsonValue, or a List, Set or Collection of those.
  @Rpc("GET /e?at") void objectsInQuery(List<Point> at);
  // ^ [podrpc:query-type] 'at' of Parameters.objectsInQuery() cannot go in a query, as its type is java.util.List<errors.Parameters.Point>. Use a String, a number, a boolean, a UUID, an enum, a java.time value or a type with @JsonValue, or a List, Set or Collection of those.
  void twoBodies(@Body Point from,
      @Body Point to);
      // ^ [podrpc:body-duplicate] 'to' of Parameters.twoBodies() is a second @Body. Keep one, or remove both to send them as fields.
  void bodyAndField(@Body Point at,
      int speed);
      // ^ [podrpc:body-with-fields] 'speed' of Parameters.bodyAndField() has no place, as 'at' is the whole body. Name it in the route, or move it into the body's type.
  void sameName(int callId,
      int callID);
      // ^ [podrpc:wire-name-duplicate] 'callID' of Parameters.sameName() has the wire name 'call_id', as 'callId' has. Rename one with @JsonProperty.

  void format(@JsonFormat(pattern = "yyyy") Date day);
  // ^ [podrpc:jackson-unsupported] 'day' of Parameters.format() has @JsonFormat, which has no effect there. Move it to a component of a record, and pass that record as the @Body.
  void sameAlias(int size,
      @JsonAlias("size") int length);
      // ^ [podrpc:wire-name-duplicate] 'length' of Parameters.sameAlias() has the wire name 'size', as 'size' has. Rename one with @JsonProperty.
  void indexed(@JsonProperty(index = 1) int size);
  // ^ [podrpc:jackson-unsupported] 'size' of Parameters.indexed() has @JsonProperty(index), which has no effect there. Move it to a component of a record, and pass that record as the @Body.
  void custom(@JsonInclude(JsonInclude.Include.CUSTOM) int size);
  // ^ [podrpc:jackson-unsupported] 'size' of Parameters.custom() has @JsonInclude(CUSTOM), which has no effect there. Move it to a component of a record, and pass that record as the @Body.
  void renamedBody(@Body @JsonProperty("p") Point at);
  // ^ [podrpc:jackson-unsupported] 'at' of Parameters.renamedBody() has @JsonProperty, which has no effect there. Remove it, or move it into the type.
  @Rpc("GET /f?size") void includeInQuery(@JsonInclude(JsonInclude.Include.NON_DEFAULT) int size);
  // ^ [podrpc:jackson-unsupported] 'size' of Parameters.includeInQuery() has @JsonInclude, which has no effect there. Remove it, or move it into the type.
}
