import os
import tempfile

os.environ["KERAS_BACKEND"] = "jax"
# Keras writes its settings on import.
_HOME = tempfile.TemporaryDirectory()
os.environ["KERAS_HOME"] = _HOME.name
