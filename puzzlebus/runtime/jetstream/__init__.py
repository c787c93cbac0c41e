"""Jobs on NATS JetStream, the only state that services share."""
