"""The stated limits. Input past one is refused before any work is done on it."""

MAX_TEXT_CHARS = 200_000
MAX_QUESTION_CHARS = 1_000
MAX_ROUNDS = 8
MAX_BATCH_MESSAGES = 1_024
MAX_FRAME_SYMBOLS = 2_000_000
MAX_PILOTS = 256
MAX_SEED = 2**63 - 1
MAX_ABS_SNR_DB = 200.0
MAX_SYMBOL_MAGNITUDE = 1e15  # far above the loudest noise, and its square still fits a float32
