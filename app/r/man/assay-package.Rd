\name{assay-package}
\alias{assay-package}
\alias{assay}
\alias{print.assay_result}
\docType{package}
\title{Exact Data Analysis on the CPU and the GPU}
\description{
Each analysis of the installed Assay is a function, and \code{\link{analyses}} lists them. The first
argument is the data. The others are the options of \command{assay-cli}, with underscores for dashes.
An analysis that has the name of a function of base R is reached only as \code{assay::name}.
}
\section{Tables}{
A data frame, a matrix, a vector or a time series. Columns may be numeric, logical, factor, character,
\code{Date} or \code{POSIXct}. \code{NA} and \code{NaN} are gaps; so is \code{Inf}, with a warning.
A vector's column is called \code{value}, and unnamed ones of a matrix \code{V1}, \code{V2} and so on.
}
\section{Images}{
An array by row, column, channel and page, of which the last two may be left out. The channels are
grey, grey and alpha, RGB, or RGB and alpha. Doubles that are all from 0 to 1 are fractions of white:
of 8 bits if all are multiples of 1/255, and else rounded to 16 bits. Other numbers, and raw bytes, are
levels: of 8 bits if none is above 255, and else of 16. Images come back in the same form.
}
\section{Options}{
A list is a vector, and a range is written as \code{2:8}. An option that names a file also takes the
data frame, the array or the earlier result itself. \code{NULL} gives the default.
}
\section{Results}{
A list of class \code{assay_result}:
\describe{
\item{\code{values}}{Single numbers and words. An undefined one is \code{NA}.}
\item{\code{tables}}{Data frames. A column \code{row} holds row numbers of the data.}
\item{\code{images}}{Arrays.}
\item{\code{parameters}}{Every option, with its default filled in.}
\item{\code{inputs}}{The rows of each input, and how many were left out.}
\item{\code{timing}}{The data frames \code{runs} and \code{workers}.}
\item{\code{analysis}, \code{notes}, \code{warnings}}{Text.}
}
Counts are doubles. If one is above \eqn{2^{53}}{2^53} there is a warning, and the attribute
\code{digits} of that value or column has the exact counts as text.
}
\section{Conditions}{
Errors have the class \code{assay_error}, and one of \code{assay_usage_error},
\code{assay_input_error}, \code{assay_memory_error}, \code{assay_device_error},
\code{assay_output_error} and \code{assay_system_error}. Warnings have the class
\code{assay_warning}. An interrupt cancels the run.
}
\keyword{package}
