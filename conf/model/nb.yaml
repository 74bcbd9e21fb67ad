name: nb
alpha: auto # added to every term's count in every class; or a number, such as 1 (Laplace)
complement: false # describe each class by the documents outside it
