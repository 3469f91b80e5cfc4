format: 1
title: Statistical classification
order: [lda, multivariate, logistic, metrics, credit, estimators, lab]
