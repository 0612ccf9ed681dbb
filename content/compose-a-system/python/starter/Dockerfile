FROM python:3.14-slim
ENV PYTHONUNBUFFERED=1
WORKDIR /app
RUN pip install flask pika
COPY *.py ./
