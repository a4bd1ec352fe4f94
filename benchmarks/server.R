# Answers each line of standard input, a call to one of these functions, with a line of standard output.
local({
  timed <- NULL

  set_up <- function(file, n) {
    rm(list = ls(globalenv(), all.names = TRUE), envir = globalenv())
    assign("n", n, globalenv())
    set.seed(1)
    sys.source(file, globalenv())
  }

  define <- function(file) {
    body <- as.call(c(as.name("{"), as.list(parse(file, keep.source = FALSE))))
    timed <<- compiler::cmpfun(as.function(list(body), globalenv()), list(suppressAll = TRUE))
    NULL
  }

  seconds <- compiler::cmpfun(function(calls) {
    start <- microbenchmark::get_nanotime()
    for (call in seq_len(calls)) timed()
    (microbenchmark::get_nanotime() - start) / 1e9
  })

  peak_bytes <- function() {
    before <- gc(reset = TRUE)[, "used"]
    timed()
    sum((gc()[, "max used"] - before) * c(cons_cell = 56, vector_cell = 8))
  }

  options(warn = -1)
  requests <- file("stdin", "r")
  discarded <- file(nullfile(), "w")
  sink(discarded, type = "message")
  while (length(request <- readLines(requests, 1))) {
    sink(discarded)
    reply <- tryCatch(c("@answer", eval(str2lang(request))),
                      error = function(e) c("@error", gsub("\n", " ", conditionMessage(e))))
    sink()
    cat("\n", reply, "\n")
    flush(stdout())
  }
})
