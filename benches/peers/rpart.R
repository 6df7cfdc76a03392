# rpart as an entrant. benches/src/bin/race/runner/mod.rs describes the commands.

library(rpart)

words <- scan("shape.txt", "", quiet = TRUE)
shape <- as.numeric(words[1:2])
form <- words[3]
has_classes <- shape[2] > 0

read_numbers <- function(file, size) readBin(file, "double", file.size(file) / size, size)
read_frame <- function(file) {
  cells <- read_numbers(file, 4) / (if (form == "doubles") 3 else 1)
  as.data.frame(matrix(cells, ncol = shape[1], byrow = TRUE))
}

# Model frames are rpart's own containers, so they are built before the clock starts.
train <- read_frame("train.f32")
train$y <- read_numbers("target.f64", 8)
if (has_classes) train$y <- factor(train$y)
row_weights <- if (form == "weighted") read_numbers("weights.f64", 8)
train <- model.frame(y ~ ., train, weights = row_weights, na.action = na.pass)
test <- model.frame(delete.response(terms(train)), read_frame("test.f32"), na.action = na.pass)

# rpart cannot go below depth 30, and even at cp 0 drops the splits that correct no training row.
learners <- list(cart = function(max_depth = 30, min_samples_split = 2, min_samples_leaf = 1,
                                 prune = "none", prune_folds = 10) {
  rpart.control(
    maxdepth = max_depth, minsplit = min_samples_split, minbucket = min_samples_leaf, cp = 0,
    maxcompete = 0, maxsurrogate = 0, xval = switch(prune, none = 0, cv = prune_folds)
  )
})

prepare <- function(learner, settings) {
  values <- lapply(sub(".*=", "", settings), type.convert, as.is = TRUE)
  do.call(learners[[learner]], setNames(values, sub("=.*", "", settings)))
}

fit <- function(control) {
  model <- rpart(model = train, control = control, y = FALSE)
  if (control$xval == 0) return(model)
  prune(model, cp = model$cptable[which.min(model$cptable[, "xerror"]), "CP"])
}

seconds <- function(work) {
  start <- Sys.time()
  force(work)
  as.numeric(Sys.time() - start, units = "secs")
}

reply <- function(number) {
  cat("=", number, "\n")
  flush(stdout())
}

commands <- file("stdin", "r")
invisible(gc())
reply(NaN)
while (length(line <- readLines(commands, 1)) > 0) {
  words <- strsplit(line, " ")[[1]]
  number <- NaN
  switch(words[1],
    prepare = {
      model <- NULL
      gc(full = FALSE)
      control <- prepare(words[2], words[-(1:2)])
    },
    fit = number <- seconds(model <- fit(control)),
    predict = number <- seconds(answers <- predict(model, test, type = "vector")),
    leaves = number <- sum(model$frame$var == "<leaf>"),
    save = writeBin(as.numeric(if (has_classes) levels(train$y)[answers] else answers), "answers.f64")
  )
  reply(number)
}
