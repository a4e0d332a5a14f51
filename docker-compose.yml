# docker compose up            the link; the console is at http://localhost:8000
# docker compose run --rm load a load test against it
name: tesc

x-container: &container
  build: .
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-service: &service
  <<: *container
  restart: unless-stopped
  stop_grace_period: 30s

x-environment: &environment
  TESC_KB: /kb
  TESC_TOKEN: ${TESC_TOKEN:-}
  TESC_ALLOWED_HOSTS: transmitter,channel,receiver,${TESC_ALLOWED_HOSTS:-}
  TESC_LOG_LEVEL: ${TESC_LOG_LEVEL:-}

x-health: &health
  interval: 10s
  timeout: 15s
  retries: 3
  start_period: 10m # a first start fetches the parser model

services:
  kb:
    <<: *container
    command: [tesc, kb, add, --shipped]
    environment:
      TESC_KB: /kb
    volumes:
      - kb:/kb

  transmitter:
    <<: *service
    command: [tesc, serve, transmitter]
    environment:
      <<: *environment
      TESC_PORT: 8000
      TESC_GRPC_PORT: 8002
      TESC_CHANNEL_ADDRESS: channel:8003
    ports:
      - 127.0.0.1:8000:8000
      - 127.0.0.1:8002:8002
    volumes:
      - kb:/kb:ro
      - cache:/cache
    depends_on:
      kb: {condition: service_completed_successfully}
      channel: {condition: service_started}
    healthcheck:
      <<: *health
      test: [CMD, tesc, serve, transmitter, --check]

  channel:
    <<: *service
    command: [tesc, serve, channel]
    environment:
      <<: *environment
      TESC_PORT: 8005
      TESC_GRPC_PORT: 8003
      TESC_RECEIVER_ADDRESS: receiver:8004
    depends_on:
      receiver: {condition: service_started}
    healthcheck:
      <<: *health
      test: [CMD, tesc, serve, channel, --check]

  receiver:
    <<: *service
    command: [tesc, serve, receiver]
    environment:
      <<: *environment
      TESC_PORT: 8001
      TESC_GRPC_PORT: 8004
      TESC_DATABASE: ${TESC_DATABASE:-}
      TESC_RETENTION_DAYS: ${TESC_RETENTION_DAYS:-}
    ports:
      - 127.0.0.1:8001:8001
    volumes:
      - kb:/kb:ro
      - cache:/cache
      - results:/state
    depends_on:
      kb: {condition: service_completed_successfully}
    healthcheck:
      <<: *health
      test: [CMD, tesc, serve, receiver, --check]

  load:
    <<: *container
    profiles: [load]
    command: [tesc, load]
    environment:
      TESC_ADDRESS: transmitter:8002
      TESC_TOKEN: ${TESC_TOKEN:-}
    depends_on:
      transmitter: {condition: service_healthy}

volumes:
  kb:
  cache:
  results:
