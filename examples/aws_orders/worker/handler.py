"""Stores each order from the queue in the table."""

import json
import os

import boto3  # Lambda brings this one.
import humanize

table = boto3.resource("dynamodb").Table(os.environ["TABLE"])


def handle(event, context):
    for record in event["Records"]:
        order = json.loads(record["body"])
        table.put_item(Item={"id": order["id"], "summary": f"{humanize.intcomma(order['items'])} items"})
