"""The knowledge base: a folder of bundles that both ends of the link share."""

from tesc_shared.kb.bundle import Bundle, Manifest
from tesc_shared.kb.store import KnowledgeBase

__all__ = ["Bundle", "KnowledgeBase", "Manifest"]
