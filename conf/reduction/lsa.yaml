# Latent semantic analysis: a randomised truncated SVD of the weighted terms.
defaults: [_LSA]
name: lsa
