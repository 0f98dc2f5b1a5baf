"""`/healthz`: whether a message sent now would be answered."""

from django.db import connection
from django.http import HttpRequest, JsonResponse
from redis import RedisError

from conversations import workers
from core.database import OUTAGES


def healthz(request: HttpRequest) -> JsonResponse:
    problem = _problem()
    return JsonResponse(
        {"healthy": not problem, "problem": problem}, status=503 if problem else 200
    )


def _problem() -> str:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT FROM conversations_run LIMIT 0")
        return "" if workers.CHANNEL.listeners() else "No worker is running."
    except OUTAGES:
        return "The database is not answering."
    except RedisError:
        return "Redis is not answering."
