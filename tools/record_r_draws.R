# Record what real R draws, for tests/test_rstream.py. From the repository's root:
#
#     Rscript tools/record_r_draws.R
#
# Each line of the recording is a seed and one or more calls, under NumPy's argument names. A call
# keeps its first draws, a checksum of them all, and the uniform that came next.

samplers <- list(
  random = function(size) runif(size),
  uniform = function(low, high, size) runif(size, low, high),
  normal = function(loc, scale, size) rnorm(size, loc, scale),
  exponential = function(scale, size) rexp(size, 1 / scale),
  gamma = function(shape, scale, size) rgamma(size, shape, scale = scale),
  beta = function(a, b, size) rbeta(size, a, b),
  binomial = function(n, p, size) rbinom(size, n, p),
  choice = function(a, size, replace, weights = NULL) {
    sample.int(a, size, replace, if (length(weights)) weights / sum(weights)) - 1
  }
)

json <- function(x) {
  if (is.list(x)) {
    fields <- paste0('"', names(x), '":', sapply(x, json), collapse = ",")
    return(paste0("{", fields, "}"))
  }
  if (is.character(x)) return(paste0('"', x, '"'))
  if (is.logical(x)) return(tolower(x))
  text <- sprintf("%.15g", as.double(x))
  text <- ifelse(as.double(text) == x, text, sprintf("%.17g", as.double(x)))
  if (length(x) == 1) text else paste0("[", paste(text, collapse = ","), "]")
}

draw <- function(method, ..., size = 1500) list(method = method, arguments = list(..., size = size))

run <- function(request) {
  x <- as.double(do.call(samplers[[request$method]], request$arguments))
  json(c(request, list(first = head(x, 3), checksum = sum(abs(x) * seq_along(x)), then = runif(1))))
}

recording <- file("tests/rstream/r_draws.jsonl", "w")
cases <- 0
record <- function(..., seed = 1000 + cases) {
  set.seed(seed)
  calls <- paste(sapply(list(...), run), collapse = ",")
  writeLines(sprintf('{"seed":%d,"calls":[%s]}', seed, calls), recording)
  cases <<- cases + 1
}

for (seed in c(0, 1, -1, 2^31 - 1, 1 - 2^31)) record(draw("random"), seed = seed)
for (high in list(7.5, -2, c(0, -2, 3))) record(draw("uniform", low = -2, high = high, size = 3))
for (scale in list(2.5, 0, c(1, 0, 3))) {
  record(draw("normal", loc = c(-1, 0, 9), scale = scale, size = 3))
  record(draw("exponential", scale = scale, size = 3))
  record(draw("gamma", shape = c(0, 2, 0.5), scale = scale, size = 3))
}
record(draw("normal", loc = 1, scale = 2))
record(draw("exponential", scale = 3))

for (shape in c(0, 1e-300, 1e-3, 0.3, 0.999, 1.5, 3.686, 3.687, 13.022, 13.023, 50, 1e6, 1e300)) {
  record(draw("gamma", shape = shape, scale = 3))
}
# Long, because a slightly wrong constant in GD flips only one rejection in many thousands.
for (shape in c(1, 5, 14)) record(draw("gamma", shape = shape, scale = 1, size = 1e5))

shapes <- c(1e-300, 1e-3, 0.4, 1, 1.01, 6, 1e5, 1e200)
for (a in shapes) for (b in shapes) record(draw("beta", a = a, b = b, size = 500))
record(draw("beta", a = c(0.5, 2, 1, 7), b = c(3, 2, 1, 0.1), size = 4))

for (n in c(0, 1, 10, 59, 60, 100, 1000, 1e6, 2^31 - 2)) {
  for (p in c(0, 1e-8, 0.03, 0.3, 0.5, 0.9, 1)) record(draw("binomial", n = n, p = p))
}
for (n in c(2^31 - 1, 1e12)) {
  for (p in c(1e-10, 0.3, 0.8)) record(draw("binomial", n = n, p = p, size = 10))
}
record(draw("binomial", n = c(10, 0, 500, 7, 3e9), p = c(0.2, 0.5, 0.7, 1, 0.5), size = 5))

for (a in c(1, 2, 5, 2^15, 2^15 + 1, 1e7, 1e7 + 1, 2^31 + 1, 2^50 + 1, 4.5e15)) {
  record(draw("choice", a = a, replace = TRUE, size = 300))
  record(draw("choice", a = a, replace = FALSE, size = min(a, 300)))
}
record(draw("choice", a = 2e7, replace = FALSE, size = 2e4))  # long enough to meet repeats

# Ties and zeros, on both sides of the switch to Walker's method at 200 sizeable weights.
for (weights in list(
  c(0, 1, 0, 0, 1), c(5, 2, 3), rep(1, 7), (1:40)^2 %% 7, rep(1, 200), rep(1, 201),
  c(rep(100, 200), rep(1, 20)), (1:400)^2 %% 11
)) {
  choice <- function(...) draw("choice", a = length(weights), weights = weights, ...)
  record(
    choice(replace = TRUE), choice(replace = TRUE, size = 1),
    choice(replace = FALSE, size = sum(weights > 0)), choice(replace = FALSE, size = 1)
  )
}

# Every method in a shuffled order, at sizes that cross the ends of the read-ahead buffer.
menu <- list(
  list("random"), list("uniform", low = 1, high = 4), list("normal", loc = 0, scale = 1),
  list("exponential", scale = 2), list("gamma", shape = 2, scale = 3), list("beta", a = 2, b = 2),
  list("binomial", n = 200, p = 0.4), list("choice", a = 6, replace = TRUE)
)
set.seed(1)
mixed <- lapply(sample(rep(menu, 8)), function(request) {
  do.call(draw, c(request, size = sample(c(0, 1, 1, 7, 900, 5000), 1)))
})
do.call(record, mixed)

# At this seed, one draw depends on how (1 - p)^n is rounded.
record(draw("binomial", n = 2e9, p = 1e-8), seed = 967)

close(recording)
