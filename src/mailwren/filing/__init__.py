"""Which folder a message belongs in, how sure that is, and why."""

from mailwren.filing.filer import MODEL_VERSION, Explanation, Filer, FolderExplanation, Lesson, Suggestion
from mailwren.filing.profiles import Profile, profile, profiles
from mailwren.filing.reasons import Evidence

__all__ = [
    "MODEL_VERSION",
    "Evidence",
    "Explanation",
    "Filer",
    "FolderExplanation",
    "Lesson",
    "Profile",
    "Suggestion",
    "profile",
    "profiles",
]
