package dev.podrpc.conformance;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_DEFAULT;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** VoIPbin's telephony services. {@link Endpoint} says how they are matched to exchanges. */
final class CallServices {
  record Entity(UUID id, String name, @Nullable Instant tmCreate) {}

  record Address(@JsonInclude(NON_DEFAULT) String type, @JsonInclude(NON_DEFAULT) String target) {}

  record Action(
      UUID id, UUID nextId, @JsonInclude(NON_DEFAULT) String type, @Nullable Instant tmExecute) {}

  @RpcService(queue = "bin-manager.pipecat-manager.request")
  interface PipecatV1 {
    record Pipecatcall(
        UUID id,
        UUID customerId,
        UUID activeflowId,
        String referenceType,
        UUID referenceId,
        String hostId,
        String sttType,
        String ttsType,
        Instant tmCreate,
        OffsetDateTime tmUpdate,
        @Nullable Instant tmDelete) {}

    @Rpc("POST /v1/pipecatcalls")
    Pipecatcall pipecatcallStart(
        UUID id,
        UUID customerID,
        UUID activeflowID,
        String referenceType,
        UUID referenceID,
        String llmType,
        List<Map<String, Object>> llmMessages,
        String sttType,
        String sttLanguage,
        String ttsType,
        String ttsLanguage,
        String ttsVoiceID);

    @Rpc("GET /v1/pipecatcalls/{pipecallID}")
    Pipecatcall pipecatcallGet(UUID pipecallID);

    @PerPod
    @Rpc("POST /v1/pipecatcalls/{pipecatcall_id}/stop")
    Pipecatcall pipecatcallTerminate(@HostId String hostID, UUID pipecatcallID);

    @PerPod
    @JsonInclude(NON_DEFAULT)
    @Rpc("POST /v1/messages")
    Entity messageSend(
        @HostId String hostID,
        UUID pipecatcallID,
        String messageID,
        String messageText,
        boolean runImmediately,
        boolean audioResponse);
  }

  @JsonInclude(NON_DEFAULT)
  @RpcService(queue = "bin-manager.call-manager.request")
  interface CallV1 {
    record Call(UUID id, UUID customerId, UUID flowId, Address source, Address destination) {}

    record Created(List<Entity> calls, List<Entity> groupcalls) {}

    @JsonInclude(NON_NULL)
    record ConfigPatch(
        @Nullable String name,
        @Nullable String detail,
        @Nullable List<String> destinationWhitelist) {}

    record TimedOut(
        UUID actionId,
        String actionType,
        @JsonFormat(pattern = "yyyy-MM-dd'T'HH:mm:ss.SSSSSSX", timezone = "UTC")
            Instant tmExecute) {}

    @Rpc("DELETE /v1/calls/{callID}/chained-call-ids/{chainedCallID}")
    Entity callRemoveChainedCall(UUID callID, UUID chainedCallID);

    @Rpc("POST /v1/calls/{callID}/action-next")
    void callActionNext(UUID callID, boolean force);

    @Rpc("DELETE /v1/calls/{callID}/mute")
    void callMuteOff(UUID callID, String direction);

    @Rpc("POST /v1/calls/{callID}/hangup")
    Call callHangup(UUID callID);

    @Rpc("PUT /v1/outbound_configs/{id}")
    Entity outboundConfigUpdate(UUID id, @Body ConfigPatch req);

    @Rpc("POST /v1/calls/{id}/action-timeout")
    void timeOut(UUID id, @Body TimedOut action);

    default void callActionTimeout(UUID id, Action a) {
      timeOut(id, new TimedOut(a.id(), a.type(), a.tmExecute()));
    }

    @Rpc("POST /v1/recordings")
    Entity startRecording(
        UUID ownerId,
        UUID activeflowId,
        String referenceType,
        UUID referenceId,
        String format,
        int endOfSilence,
        String endOfKey,
        int duration,
        UUID onEndFlowId);

    default Entity recordingStart(
        UUID activeflowID,
        String referenceType,
        UUID referenceID,
        String format,
        int endOfSilence,
        String endOfKey,
        int duration,
        UUID onEndFlowID) {
      return startRecording(
          new UUID(0, 0),
          activeflowID,
          referenceType,
          referenceID,
          format,
          endOfSilence,
          endOfKey,
          duration,
          onEndFlowID);
    }

    @Rpc("POST /v1/calls")
    Created callsCreate(
        UUID customerID,
        UUID flowID,
        UUID masterCallID,
        Address source,
        List<Address> destinations,
        @JsonProperty("early_execution") boolean ealryExecution,
        boolean connect,
        String anonymous,
        Map<String, Object> metadata,
        Map<String, String> variables);
  }

  @RpcService(queue = "bin-manager.flow-manager.request")
  interface FlowV1 {
    @Rpc("DELETE /v1/variables/{variableID}/variables/{key}")
    void variableDeleteVariable(UUID variableID, String key);

    @Rpc("POST /v1/activeflows/{activeflowID}/add_actions")
    Entity activeflowAddActions(UUID activeflowID, List<Action> actions);

    @Rpc(value = "GET /v1/flows/count_by_customer", unwrap = "count")
    int flowCountByCustomerID(UUID customerID);
  }

  @PerPod
  @JsonInclude(NON_DEFAULT)
  @RpcService(queue = "asterisk.request", podQueue = "asterisk.{host}.request")
  interface Ast {
    record Bridge(
        String id,
        String technology,
        String bridgeType,
        String bridgeClass,
        String creator,
        String name,
        List<String> channels,
        @JsonFormat(pattern = "yyyy-MM-dd'T'HH:mm:ss.SSSZ") OffsetDateTime creationtime,
        String videoMode) {}

    @Rpc("POST /ari/channels/create")
    Entity createChannel(
        @HostId String host,
        String app,
        @JsonProperty("channelId") String id,
        @JsonProperty("appArgs") String appArgs,
        String endpoint,
        @JsonProperty("otherChannelId") String other,
        String originator,
        String formats,
        Map<String, String> variables);

    default Entity channelCreate(
        String asteriskID,
        String channelID,
        String appArgs,
        String endpoint,
        String otherChannelID,
        String originator,
        String formats,
        Map<String, String> variables) {
      return createChannel(
          asteriskID,
          "voipbin",
          channelID,
          appArgs,
          endpoint,
          otherChannelID,
          originator,
          formats,
          variables);
    }

    @Rpc("POST /ari/bridges")
    void createBridge(
        @HostId String host, String type, @JsonProperty("bridgeId") String id, String name);

    default void bridgeCreate(
        String asteriskID, String bridgeID, String bridgeName, List<String> bridgeTypes) {
      createBridge(asteriskID, String.join(",", bridgeTypes), bridgeID, bridgeName);
    }

    @Rpc("GET /ari/bridges/{bridgeID}")
    Bridge bridgeGet(@HostId String asteriskID, String bridgeID);

    @Rpc("DELETE /ari/channels/{channelID}")
    void channelHangup(
        @HostId String asteriskID, String channelID, @JsonProperty("reason_code") String code);

    @Rpc(value = "GET /ari/channels/{channelID}/variable?variable", unwrap = "value")
    String channelVariableGet(@HostId String asteriskID, String channelID, String variable);

    @Rpc("POST /ami")
    void ami(@HostId String host, @Body Map<String, String> action);

    default void amiRedirect(
        String asteriskID, String channelID, String context, String exten, String priority) {
      ami(
          asteriskID,
          Map.of(
              "Action",
              "Redirect",
              "Channel",
              channelID,
              "Context",
              context,
              "Exten",
              exten,
              "Priority",
              priority));
    }
  }

  @RpcService(queue = "rtpengine.request", podQueue = "rtpengine.{host}.request")
  interface RtpEngineV1 {
    @PerPod
    @Rpc("POST /v1/commands")
    Map<String, Object> commandsSend(@HostId String rtpengineID, @Body Map<String, Object> command);
  }

  @RpcService(queue = "voip.kamailio.request")
  interface KamailioV1 {
    record Health(String status, String resultCode) {}

    @Rpc(value = "POST /v1/providers/health", timeoutMillis = 10_000)
    Health providerHealthCheck(String hostname);
  }

  @RpcService(queue = "bin-manager.tts-manager.request")
  interface TtsV1 {
    @PerPod
    @Rpc("POST /v1/streamings/{streamingID}/say_add")
    void streamingSayAdd(@HostId UUID podID, UUID streamingID, UUID messageID, String text);
  }

  @RpcService(queue = "bin-manager.conference-manager.request")
  interface ConferenceV1 {
    @Rpc("POST /v1/conferences/{conferenceID}/stop")
    Entity conferenceStop(UUID conferenceID);
  }

  @RpcService(queue = "bin-manager.route-manager.request")
  interface RouteV1 {
    record Credentials(String apiKey) {}

    record Filters(UUID customerId, UUID providerId) {}

    @Rpc("GET /v1/providercalls?customer_id&page_size&page_token&provider_id")
    List<Entity> providerCalls(String pageToken, int pageSize, UUID customerId, UUID providerId);

    default List<Entity> providerCallGets(String pageToken, int pageSize, Filters filters) {
      return providerCalls(pageToken, pageSize, filters.customerId(), filters.providerId());
    }

    @Rpc(value = "POST /v1/providers/setup", timeoutMillis = 30_000)
    Entity setUp(String carrier, String name, String detail, Credentials credentials);

    default Entity providerSetup(String carrier, String name, String detail, String apiKey) {
      return setUp(carrier, name, detail, new Credentials(apiKey));
    }
  }

  @RpcService(queue = "bin-manager.registrar-manager.request")
  interface RegistrarV1 {
    @Rpc("GET /v1/trunks/domain_name/{domainName}")
    Entity trunkGetByDomainName(String domainName);
  }

  private CallServices() {}
}
