services:
  proxy:
    image: haproxy:3.2
    ports:
      - "127.0.0.1:5670:5670"
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    networks: [cluster]

networks:
  cluster:
    external: true
