from celery import Celery

from studio import render_scene, send_mail

app = Celery("tasks", broker="amqp://localhost")


@app.task
def render(scene, seconds):
    return render_scene(scene, seconds)


@app.task
def notify(address):
    return send_mail(address)
