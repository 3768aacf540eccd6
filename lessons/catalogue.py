"""Every lesson, by topic, in the suggested order."""

from typing import Any

from locales import later

from . import gradient_descent, k_means, linear_regression, logistic_regression
from .kit import (
    Lesson,
)

TOPICS: dict[str, list[Lesson[Any]]] = {
    later("Linear models"): [linear_regression.LESSON, gradient_descent.LESSON, logistic_regression.LESSON],
    later("Without labels"): [k_means.LESSON],
}
LESSONS = {lesson.id: lesson for lessons in TOPICS.values() for lesson in lessons}
