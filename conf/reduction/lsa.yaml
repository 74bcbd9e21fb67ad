# Latent semantic analysis: a randomised truncated SVD of the weighted terms.
name: lsa
components: 100
iterations: 5 # of the power method
normalize: true # give each reduced row unit length
