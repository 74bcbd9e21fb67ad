name: svm
C: 1.0 # higher fits the training documents more closely
loss: squared_hinge # or hinge
class_weight: null # or balanced, or a weight for some labels, such as {spam: 5}
tol: 1.0e-3 # stop when every class's objective is within this share of its minimum
max_iter: 2000
