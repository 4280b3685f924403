rest:

# Like `rest`, at /webhooks/voice/webhook. It keeps a caller's audio out of the tracker.
sayagain.rasa.VoiceInput:
