"""The player's own words. They travel with each film, so that the browser code holds none."""

from locales import say


def player_labels() -> dict[str, str]:
    return {
        "play": say("Play"),
        "pause": say("Pause"),
        "previous": say("Previous step"),
        "next": say("Next step"),
        "timeline": say("Timeline"),
        "speed": say("Speed"),
        "pseudocode": say("Pseudocode"),
        "zoomIn": say("Zoom in"),
        "zoomOut": say("Zoom out"),
        "zoomReset": say("Show all"),
        "coincide": say("Points at this spot"),
        "summary": say("{title}. {y} against {x}."),
        "copy": say("Copy link"),
        "copied": say("Link copied"),
        "present": say("Present"),
        "predict": say("Predict first"),
        "reveal": say("Show me"),
        "right": say("Right: {answer}."),
        "wrong": say("Not quite. The answer is: {answer}."),
        "draw": say("Draw"),
        "add": say("Add"),
        "spray": say("Spray"),
        "move": say("Move"),
        "erase": say("Erase"),
        "undo": say("Undo"),
        "clear": say("Clear"),
        "brush": say("Class to draw"),
        "full": say("A drawing holds at most {limit} points."),
    }
