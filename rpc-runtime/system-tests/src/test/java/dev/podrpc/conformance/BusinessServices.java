package dev.podrpc.conformance;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.conformance.CallServices.Address;
import dev.podrpc.conformance.CallServices.Entity;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** VoIPbin's other services. {@link Endpoint} says how they are matched to exchanges. */
final class BusinessServices {
  @RpcService(queue = "bin-manager.agent-manager.request")
  interface AgentV1 {
    record Agent(
        UUID id,
        UUID customerId,
        String username,
        String name,
        String detail,
        String ringMethod,
        String status,
        long permission,
        List<UUID> tagIds,
        List<Address> addresses,
        Instant tmCreate) {}

    @Rpc("GET /v1/agents?page_token&page_size")
    List<Agent> agentList(String pageToken, int pageSize, @Body Map<String, Object> filters);

    @Rpc("POST /v1/agents")
    Agent agentCreate(
        UUID customerID,
        String username,
        String password,
        String name,
        String detail,
        String ringMethod,
        long permission,
        @JsonProperty("tag_ids") List<UUID> tagIDs,
        List<Address> addresses);
  }

  /** The route of {@code agentList} again, which another Go method calls with no body. */
  @RpcService(queue = "bin-manager.agent-manager.request")
  interface AgentV1Agent {
    @Rpc("GET /v1/agents?customer_id&tag_ids")
    List<Entity> getsByTagIDs(UUID customerID, @JsonProperty("tag_ids") List<UUID> tagIDs);
  }

  @RpcService(queue = "bin-manager.schedule-manager.request")
  interface ScheduleV1 {
    @Rpc("GET /v1/schedules?page_token&page_size")
    List<Entity> scheduleGets(String pageToken, int pageSize, @Body Map<String, Object> filters);

    @Rpc("POST /v1/schedules")
    Entity scheduleCreate(
        UUID customerID,
        String name,
        String detail,
        @JsonProperty("cron") String cronExpr,
        String targetQueue,
        String targetURI,
        String targetMethod,
        String targetDataType,
        Object targetData,
        int timeoutMS,
        int retryMax,
        boolean enabled);
  }

  @RpcService(queue = "bin-manager.webchat-manager.request")
  interface WebchatV1 {
    @Rpc("GET /v1/sessions?page_token&page_size")
    List<Entity> sessionList(String pageToken, int pageSize, @Body Map<String, Object> filters);
  }

  @RpcService(queue = "bin-manager.outdial-manager.request")
  interface OutdialV1 {
    @Rpc(
        "GET /v1/outdials/{outdialID}/available?try_count_0&try_count_1&try_count_2&try_count_3&try_count_4&limit")
    List<Entity> outdialtargetGetsAvailable(
        UUID outdialID,
        @JsonProperty("try_count_0") int tryCount0,
        @JsonProperty("try_count_1") int tryCount1,
        @JsonProperty("try_count_2") int tryCount2,
        @JsonProperty("try_count_3") int tryCount3,
        @JsonProperty("try_count_4") int tryCount4,
        int limit);
  }

  @RpcService(queue = "bin-manager.contact-manager.request")
  interface ContactV1 {
    @Rpc("GET /v1/cases?contact_id&owner_id&owner_type&page_size&page_token&reference_id&status")
    List<Entity> caseList(
        UUID customerID,
        @Nullable String status,
        @Nullable String ownerType,
        @Nullable UUID ownerID,
        @Nullable UUID contactID,
        @JsonProperty("page_size") @Nullable Integer size,
        @JsonProperty("page_token") @Nullable String token,
        @Nullable String referenceID);

    @Rpc("GET /v1/contacts/lookup?customer_id&phone_e164&email")
    Entity contactLookup(UUID customerID, @Nullable String phoneE164, @Nullable String email);

    @Rpc("POST /v1/contact_addresses/{addressID}/claim?customer_id")
    Entity contactAddressClaim(UUID customerID, UUID addressID, UUID contactID, boolean force);

    @Rpc(value = "POST /v1/cases/{id}/close", unwrap = "Case")
    Entity caseClose(UUID customerID, UUID id, String closedByType, UUID closedByID);

    @Rpc("GET /v1/cases/{caseID}/tags")
    List<UUID> caseTagList(UUID customerID, UUID caseID);
  }

  @RpcService(queue = "bin-manager.timeline-manager.request")
  interface TimelineV1 {
    record Search(UUID customerId, List<Address> peerAddresses, int pageSize) {}

    record Event(
        Instant timestamp,
        UUID customerId,
        String publisher,
        String eventType,
        UUID referenceId,
        String direction,
        Address peer,
        Address local,
        Map<String, Object> data) {}

    record Page(List<Event> result, String nextPageToken) {}

    @Rpc("GET /v1/peer-events?customer_id&page_token&page_size")
    Page events(UUID customerId, String pageToken, int pageSize, List<Address> peerAddresses);

    default Page peerEventList(Search req) {
      return events(req.customerId(), "", req.pageSize(), req.peerAddresses());
    }

    @Rpc(value = "POST /v1/sip/pcap", unwrap = "data", timeoutMillis = 30_000)
    byte[] sipPcapGet(UUID callID, String sipCallID, Instant fromTime, Instant toTime);
  }

  @RpcService(queue = "bin-manager.direct-manager.request")
  interface DirectV1 {
    @Rpc("GET /v1/directs/by-hash/{hash}")
    Entity directGetByHash(String hash);
  }

  @RpcService(queue = "bin-manager.conversation-manager.request")
  interface ConversationV1 {
    @Rpc(value = "PUT /v1/accounts/{accountID}", timeoutMillis = 30_000)
    Entity accountUpdate(UUID accountID, @Body Map<String, Object> fields);
  }

  @RpcService(queue = "bin-manager.rag-manager.request")
  interface RagV1 {
    @Rpc("POST /v1/rags/{ragID}/sources")
    Entity ragAddSources(
        UUID ragID,
        @JsonProperty("storage_file_ids") List<UUID> storageFileIDs,
        @JsonProperty("source_urls") List<String> sourceURLs);
  }

  @RpcService(queue = "bin-manager.email-manager.request")
  interface EmailV1 {
    @SuppressWarnings("ArrayRecordComponent")
    record Hook(
        String receivedUri, byte[] receivedData, String receivedMethod, String receivedSignature) {}

    @Rpc("POST /v1/hooks")
    void hooks(@Body Hook hm);
  }

  @RpcService(queue = "bin-manager.webhook-manager.request")
  interface WebhookV1 {
    record Message(String type, Object data) {}

    @Rpc("POST /v1/webhooks")
    void send(UUID customerId, String dataType, Message data);

    default void webhookSend(
        UUID customerID, String dataType, String messageType, Object messageData) {
      send(customerID, dataType, new Message(messageType, messageData));
    }
  }

  @RpcService(queue = "bin-manager.ai-manager.request")
  interface AiV1 {
    record Tool(String name, String description, Map<String, Object> parameters) {}

    @Rpc("GET /v1/messages?page_token&page_size")
    List<Entity> messages(String pageToken, int pageSize, @Body Map<String, Object> filters);

    default List<Entity> messageGetsByAicallID(
        String aicallID, String pageToken, int pageSize, Map<String, Object> filters) {
      Map<String, Object> all = new HashMap<>(filters);
      all.put("aicall_id", aicallID);
      return messages(pageToken, pageSize, all);
    }

    @Rpc(value = "GET /v1/tools", unwrap = "tools")
    List<Tool> toolList();

    @Rpc("POST /v1/aiaudits")
    List<Entity> aiAuditCreate(UUID customerID, UUID aicallID, String language);
  }

  @RpcService(queue = "bin-manager.billing-manager.request")
  interface BillingV1 {
    @Rpc(value = "POST /v1/accounts/{accountID}/is_valid_balance", unwrap = "valid")
    boolean accountIsValidBalance(UUID accountID, String billingType, String country, int count);
  }

  @RpcService(queue = "bin-manager.storage-manager.request")
  interface StorageV1 {
    @Rpc("POST /v1/files/{fileID}/download_uri_refresh")
    String fileDownloadUriRefresh(UUID fileID);
  }

  @RpcService(queue = "bin-manager.talk-manager.request")
  interface TalkV1 {
    @Rpc("DELETE /v1/chats/{chatID}/participants/{participantID}")
    void participantDelete(UUID chatID, UUID participantID);
  }

  private BusinessServices() {}
}
