# scripts/new-env && docker compose up --detach --wait --scale consumer=3
# See docs/deployment.md.

x-engine: &engine
  image: ${ENGINE_IMAGE:-hookqueue:local}
  pull_policy: never
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # The engine finishes its requests before it stops. That can take an endpoint's time-out (up to 300 s), plus 10 s.
  stop_grace_period: ${STOP_GRACE_PERIOD:-310s}
  env_file: .env
  # These lines override env_file, so each one uses the value from .env if there is one.
  # The engine refuses to get both NAME and NAME_FILE. So if NAME_FILE is set, the line becomes UNUSED_NAME.
  environment:
    - ${HOOKQUEUE_DATABASE_URL_FILE:+UNUSED_}HOOKQUEUE_DATABASE_URL=${HOOKQUEUE_DATABASE_URL:-hookqueue:${MYSQL_PASSWORD}@tcp(mysql:3306)/hookqueue}
    - ${HOOKQUEUE_AMQP_URL_FILE:+UNUSED_}HOOKQUEUE_AMQP_URL=${HOOKQUEUE_AMQP_URL:-amqp://hookqueue:${RABBITMQ_PASSWORD}@rabbitmq:5672/}
    - ${HOOKQUEUE_API_TOKEN_FILE:+UNUSED_}HOOKQUEUE_API_TOKEN=${HOOKQUEUE_API_TOKEN:-}
    - HOOKQUEUE_AMQP_MANAGEMENT_URL=${HOOKQUEUE_AMQP_MANAGEMENT_URL:-http://127.0.0.1:${MANAGEMENT_PORT:-15672}}
    - MYSQL_ROOT_PASSWORD= # Empty, so that env_file does not give this password to the engine.
  logging: &logging
    driver: json-file
    options: {max-size: 20m, max-file: "5"}

services:
  producer:
    <<: *engine
    build:
      context: .
      args: [GO_IMAGE, VERSION]
    command: producer
    ports: ["127.0.0.1:${API_PORT:-8080}:8080"]
    depends_on:
      mysql: {condition: service_healthy}
      rabbitmq: {condition: service_healthy}

  consumer:
    <<: *engine
    command: consumer
    depends_on:
      producer: {condition: service_healthy}

  mysql:
    image: ${MYSQL_IMAGE:-mysql:8.4}
    restart: unless-stopped
    stop_grace_period: 60s
    # These options keep the binary log small. By default, it stores the whole row twice at each change, for 30 days.
    # MySQL deletes old log files only when it starts a new one, so each file is limited to 100 MiB.
    # The prefix loose lets MySQL 5.7 ignore an option that it does not know.
    command:
      - --binlog-row-image=MINIMAL
      - --loose-binlog-expire-logs-seconds=${MYSQL_BINLOG_SECONDS:-86400}
      - --max-binlog-size=100M
    environment:
      MYSQL_DATABASE: hookqueue
      MYSQL_USER: hookqueue
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?run scripts/new-env, or set it in .env}
      MYSQL_ROOT_PASSWORD: ${MYSQL_ROOT_PASSWORD:?run scripts/new-env, or set it in .env}
    ports: ["127.0.0.1:${MYSQL_PORT:-3307}:3306"]
    volumes: ["mysql:/var/lib/mysql"]
    healthcheck:
      # This uses TCP. At the first start, a temporary server answers on the socket before MySQL is ready.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 5s
      start_period: 5m
    logging: *logging

  rabbitmq:
    image: ${RABBITMQ_IMAGE:-rabbitmq:4.3-management}
    # RabbitMQ names its data folder after the host. With a new host name, it would start with empty queues.
    hostname: rabbitmq
    restart: unless-stopped
    stop_grace_period: 60s
    # No program reads this variable. It makes Compose replace the container when the password changes.
    # A change in the configs below is not enough for that.
    environment:
      RESTART_ON_CHANGE: ${RABBITMQ_PASSWORD}
    ports: ["127.0.0.1:${MANAGEMENT_PORT:-15672}:15672"]
    volumes:
      - rabbitmq:/var/lib/rabbitmq
      - ./definitions.json:/etc/rabbitmq/definitions/1-queues.json:ro,z
    configs:
      - {source: rabbitmq-user, target: /etc/rabbitmq/definitions/2-user.json}
      - {source: rabbitmq-conf, target: /etc/rabbitmq/conf.d/30-hookqueue.conf}
    healthcheck:
      # RabbitMQ opens this port after it loads the definitions. The usual check, rabbitmq-diagnostics, starts
      # an Erlang VM each time. At the first start, it can also write a cookie that the server cannot read.
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/5672"]
      interval: 5s
      start_period: 5m
    logging: *logging

  wordpress:
    profiles: [wordpress]
    image: ${WORDPRESS_IMAGE:-wordpress:apache}
    restart: unless-stopped
    environment:
      WORDPRESS_DB_HOST: mysql
      WORDPRESS_DB_NAME: hookqueue
      WORDPRESS_DB_USER: hookqueue
      WORDPRESS_DB_PASSWORD: ${MYSQL_PASSWORD}
      WORDPRESS_TABLE_PREFIX: ${HOOKQUEUE_TABLE_PREFIX:-wp_}
      HOOKQUEUE_TOKEN: ${HOOKQUEUE_API_TOKEN:-}
      WORDPRESS_CONFIG_EXTRA: |
        define( 'HOOKQUEUE_URL', 'http://producer:8080' );
        define( 'HOOKQUEUE_TOKEN', getenv( 'HOOKQUEUE_TOKEN' ) );
        define( 'HOOKQUEUE_SHARED_DATABASE', true );
    ports: ["127.0.0.1:${WORDPRESS_PORT:-8000}:80"]
    volumes:
      - wordpress:/var/www/html
      - ./wordpress/hookqueue:/var/www/html/wp-content/plugins/hookqueue:ro,z
    healthcheck:
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/80"]
      interval: 5s
      start_period: 1m
    depends_on:
      producer: {condition: service_healthy}
    logging: *logging

configs:
  rabbitmq-conf:
    content: |
      definitions.import_backend = local_filesystem
      definitions.local.path = /etc/rabbitmq/definitions
  # RabbitMQ ignores RABBITMQ_DEFAULT_USER when it loads definitions at boot. So this definition creates the user.
  rabbitmq-user:
    content: |
      {
        "users": [{"name": "hookqueue", "tags": ["administrator"],
                   "password": "${RABBITMQ_PASSWORD:?run scripts/new-env, or set it in .env}"}],
        "permissions": [{"user": "hookqueue", "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}]
      }

volumes:
  mysql:
  rabbitmq:
  wordpress:
