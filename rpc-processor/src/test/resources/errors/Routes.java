package errors;

import com.fasterxml.jackson.annotation.*;
import dev.podrpc.annotation.*;
import java.util.*;
import org.jspecify.annotations.Nullable;

@RpcService(queue = "q")
interface Routes {
  @Rpc("get /a") void lowerCase();
  // ^ [podrpc:route-malformed] The route of Routes.lowerCase() does not open with GET, POST, PUT, PATCH or DELETE and a space. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("/a") void noVerb();
  // ^ [podrpc:route-malformed] The route of Routes.noVerb() does not open with GET, POST, PUT, PATCH or DELETE and a space. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET") void noPath();
  // ^ [podrpc:route-malformed] The route of Routes.noPath() has no path that starts with '/' after one space. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET a") void noSlash();
  // ^ [podrpc:route-malformed] The route of Routes.noSlash() has no path that starts with '/' after one space. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET /a/") void trailingSlash();
  // ^ [podrpc:route-malformed] The route of Routes.trailingSlash() has an empty segment. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET /a/x{id}") void partVariable(String id);
  // ^ [podrpc:route-malformed] The route of Routes.partVariable() has the segment 'x{id}', which is neither one whole {variable} nor text without spaces and %{}?#. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET /a/{id") void openBrace(String id);
  // ^ [podrpc:route-malformed] The route of Routes.openBrace() has the segment '{id', which is neither one whole {variable} nor text without spaces and %{}?#. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET /a%20b") void escaped();
  // ^ [podrpc:route-malformed] The route of Routes.escaped() has the segment 'a%20b', which is neither one whole {variable} nor text without spaces and %{}?#. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET /a?") void emptyQuery();
  // ^ [podrpc:route-malformed] The route of Routes.emptyQuery() has the query key '', which is not a bare name. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET /a?size={size}") void queryValue(int size);
  // ^ [podrpc:route-malformed] The route of Routes.queryValue() has the query key 'size={size}', which is not a bare name. Write it like "GET /v1/calls/{id}?page_size&page_token".
  @Rpc("GET /a/{id}/{id}") void twice(String id);
  // ^ [podrpc:route-malformed] The route of Routes.twice() names 'id' twice. Write it like "GET /v1/calls/{id}?page_size&page_token".

  @Rpc("GET /v1/ping") void alive();
  // ^ [podrpc:route-reserved] Routes.alive() has the route GET /v1/ping, which the runtime answers itself. Choose another.
  @Rpc("GET /v1/health?deep") void well(boolean deep);
  // ^ [podrpc:route-reserved] Routes.well() has the route GET /v1/health, which the runtime answers itself. Choose another.

  @Rpc("GET /calls/{id}") void byId(UUID id);
  @Rpc("GET /calls/{name}?deep") void byName(String name, boolean deep);
  // ^ [podrpc:route-duplicate] Routes.byName() and Routes.byId() both answer GET /calls/{name} on one queue. Give one of them another @Rpc route.
  @PerPod @Rpc("GET /calls/{id}") void onItsPod(@HostId String host, UUID id);
  void overloaded(int a);
  void overloaded(String a);
  // ^ [podrpc:route-duplicate] Routes.overloaded() and Routes.overloaded() both answer POST /Routes/overloaded on one queue. Give one of them another @Rpc route.

  @Rpc("GET /b/{cal_id}") void misspelt(int limit, UUID callId);
  // ^ [podrpc:route-parameter-missing] The route of Routes.misspelt() names 'cal_id', but no parameter has that name. Did you mean 'call_id'?
  @Rpc("GET /c?size") void absent();
  // ^ [podrpc:route-parameter-missing] The route of Routes.absent() names 'size', but no parameter has that name. Add that parameter.
  @Rpc("GET /d?pageSize") void renamed(@JsonProperty("limit") int pageSize);
  // ^ [podrpc:route-parameter-missing] The route of Routes.renamed() names 'pageSize', but no parameter has that name. Did you mean 'limit'?
  @Rpc("GET /e/{id}?id") void pathAndQuery(String id);
  // ^ [podrpc:parameter-conflict] 'id' of Routes.pathAndQuery() is both the path variable {id} and the query key 'id'. A value goes in one place: use two parameters.
  @PerPod @Rpc("GET /f/{host}") void hostInPath(@HostId String host);
  // ^ [podrpc:parameter-conflict] 'host' of Routes.hostInPath() is both the @HostId and the path variable {host}. A value goes in one place: use two parameters.
  @Rpc("GET /g/{id}") void bodyInPath(@Body String id);
  // ^ [podrpc:parameter-conflict] 'id' of Routes.bodyInPath() is both the @Body and the path variable {id}. A value goes in one place: use two parameters.
}
