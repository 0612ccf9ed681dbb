import sys

from farm import until_done

shots = sys.argv[1:]


def submit(channel):
    while shots:
        channel.basic_publish("", "renders", shots[0])
        print("Confirmed", shots.pop(0))


until_done(submit)
