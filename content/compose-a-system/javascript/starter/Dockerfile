FROM node:22-slim
WORKDIR /app
RUN echo '{"type": "module"}' > package.json && npm install amqplib express
COPY *.js ./
