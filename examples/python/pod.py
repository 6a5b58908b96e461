"""A pod that has the duties of a server in docs/reference/wire.md. It needs pika.

Usage: python3 pod.py AMQP_URI HOST_ID
"""

import json
import signal
import sys
import time
from datetime import datetime, timezone

import pika

SERVICE, CONTRACT, QUEUE = "payments", "Payments", "payments.request"
PODS = "podrpc.pods.v1"
uri, host_id = sys.argv[1:]
own_queue = f"{QUEUE}.{host_id}"
paid = []


class Refusal(Exception):
    def __init__(self, code, status, reason, message):
        self.code = code
        self.body = {"status": status, "reason": reason, "domain": SERVICE, "message": message}


def pay(data):
    print("paying", data["cents"], flush=True)
    time.sleep(data.get("delay_millis", 0) / 1000)  # This stands for a call to a bank.
    paid.append(data["cents"])
    return {"host_id": host_id}


def ping(_):
    return {"host_id": host_id, "timestamp": datetime.now(timezone.utc).isoformat()}


# Each route has its handler, and whether that is idempotent.
SHARED_ROUTES = {"POST /v1/payments": (pay, False)}
OWN_ROUTES = {"GET /v1/total": (lambda _: sum(paid), True), "GET /v1/ping": (ping, True)}


def run(routes, body, is_repeat):
    try:
        request = json.loads(body)
        route = request["method"] + " " + request["uri"].partition("?")[0]
    except (ValueError, KeyError, TypeError, AttributeError):
        raise Refusal(400, "INVALID_ARGUMENT", "BAD_REQUEST", "the request is not a JSON envelope")
    if route not in routes:  # Duty 4. A pack of requests ends here too, and is sent again singly.
        raise Refusal(404, "NOT_FOUND", "ROUTE_NOT_FOUND", "no route for " + route)
    handler, is_idempotent = routes[route]
    if is_repeat and not is_idempotent:  # Duty 3.
        raise Refusal(503, "UNAVAILABLE", "OUTCOME_UNKNOWN", "it may have run on a pod that was lost")
    try:
        return handler(request.get("data") or {})
    except Exception as error:
        print(route, "failed:", repr(error), file=sys.stderr, flush=True)
        raise Refusal(500, "INTERNAL", "INTERNAL", "the service failed; its log has the cause")


def reply(channel, request, code, data):
    if request.reply_to:  # Duty 2. A one-way request has no address.
        kind = "application/json" if code < 300 else "voipbin_error"
        properties = pika.BasicProperties(correlation_id=request.correlation_id, app_id=host_id)
        body = json.dumps({"status_code": code, "data_type": kind, "data": data})
        channel.basic_publish("", request.reply_to, body, properties)


def serve(routes):
    def on_request(channel, delivery, request, body):
        is_repeat = delivery.redelivered or "podrpc-deliveries" in (request.headers or {})
        try:
            code, data = 200, run(routes, body, is_repeat)
        except Refusal as refusal:
            code, data = refusal.code, refusal.body
        reply(channel, request, code, data)
        channel.basic_ack(delivery.delivery_tag)  # After the reply, and on its channel.

    return on_request


def on_control(channel, _, message, __):
    if message.type == "podrpc.find":  # Duty 6.
        routes = [*SHARED_ROUTES, *OWN_ROUTES]
        report = {"host_id": host_id, "service": SERVICE, "status": "healthy"}
        reply(channel, message, 200, {**report, "contracts": [CONTRACT], "routes": routes})


def connect_and_serve():
    with pika.BlockingConnection(pika.URLParameters(uri)) as connection:
        channel = connection.channel()
        channel.basic_qos(prefetch_count=1)  # This pod runs one request at a time.
        # Duty 5. It comes first, so that the pod can be reached before it gives out its id.
        channel.queue_declare(own_queue, exclusive=True)
        channel.basic_consume(own_queue, serve(OWN_ROUTES))
        control = channel.queue_declare("", exclusive=True).method.queue
        channel.exchange_declare(PODS, "direct", durable=True)
        channel.queue_bind(control, PODS, QUEUE)
        channel.basic_consume(control, on_control, auto_ack=True)
        channel.queue_declare(QUEUE, durable=True)  # Duty 1.
        channel.basic_consume(QUEUE, serve(SHARED_ROUTES))
        print("ready", flush=True)
        while not stopping:
            connection.process_data_events(time_limit=0.2)
        channel.stop_consuming()


stopping = []
signal.signal(signal.SIGTERM, lambda *_: stopping.append(True))
while not stopping:  # Duty 7.
    try:
        connect_and_serve()
    except pika.exceptions.AMQPError as error:
        print("reconnecting after", repr(error), file=sys.stderr, flush=True)
        time.sleep(1)
