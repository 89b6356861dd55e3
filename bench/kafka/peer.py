"""A batching Python worker on confluent-kafka and fastText, to time beside `deadpan run`.

peer.py train TRAIN.jsonl.gz MODEL
peer.py work MODEL BROKERS IN OUT GROUP COUNT
"""

import gzip
import re
import sys
import tempfile
import time

import fasttext
import orjson
from confluent_kafka import Consumer, Producer

TOKEN = re.compile(r"[#@]?\w+|[^\w\s]")
BATCH = 5000


def tokenise(text: str) -> str:
    return " ".join(TOKEN.findall(text.lower()))


def train(data: str, model: str) -> None:
    with (
        gzip.open(data) as lines,
        tempfile.NamedTemporaryFile("w", encoding="utf-8") as prepared,
    ):
        for line in lines:
            post = orjson.loads(line)
            prepared.write(f"__label__{post['label']} {tokenise(post['text'])}\n")
        prepared.flush()
        trained = fasttext.train_supervised(
            prepared.name, dim=16, wordNgrams=2, minn=3, maxn=5, epoch=1, verbose=0
        )
    trained.save_model(model)


def work(
    model: str, brokers: str, source: str, target: str, group: str, count: int
) -> None:
    """Labels count posts at least once, and prints the seconds taken after loading the model."""
    classifier = fasttext.load_model(model)
    began = time.perf_counter()
    consumer = Consumer(
        {
            "bootstrap.servers": brokers,
            "group.id": group,
            "auto.offset.reset": "earliest",
            "enable.auto.commit": False,
            "fetch.queue.backoff.ms": 10,
        }
    )
    producer = Producer(
        {
            "bootstrap.servers": brokers,
            "enable.idempotence": True,
            "compression.type": "snappy",
        }
    )
    consumer.subscribe([source])
    while count > 0:
        messages = consumer.consume(min(BATCH, count), 0.1)
        if not messages:
            continue
        posts = [orjson.loads(message.value() or b"") for message in messages]
        labels, scores = classifier.predict([tokenise(post["text"]) for post in posts])
        for post, label, score in zip(posts, labels, scores, strict=True):
            result = {
                "id": post["id"],
                "text": post["text"],
                "label": label[0],
                "score": float(score[0]),
            }
            producer.produce(target, orjson.dumps(result), post["id"])
        producer.flush()
        consumer.commit(asynchronous=True)
        count -= len(messages)
    print(time.perf_counter() - began)
    consumer.close()


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["train", data_file, model_file]:
            train(data_file, model_file)
        case [
            "work",
            model_file,
            addresses,
            source_topic,
            target_topic,
            group_id,
            total,
        ]:
            work(
                model_file, addresses, source_topic, target_topic, group_id, int(total)
            )
        case _:
            sys.exit(__doc__)
