# Only the handover needs this. Start it with `SANIC_HOST=127.0.0.1 rasa run actions`.
action_endpoint:
  url: http://127.0.0.1:5055/webhook
