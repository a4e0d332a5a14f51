"""Training the question-answering link: corpus, filter, examples, networks, bundle."""
