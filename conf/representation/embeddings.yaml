# Needs the embeddings extra. Weighting and the vocabulary limits do not apply.
_target_: torchtext_som.terms.Embeddings
model: sentence-transformers/all-MiniLM-L6-v2 # a name on the Hugging Face Hub, or a folder
batch_size: 32
prompt: null # put before every text, such as "query: " for the E5 models
device: ${device}
