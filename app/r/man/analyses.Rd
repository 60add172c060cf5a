\name{analyses}
\alias{analyses}
\alias{analysis_help}
\alias{devices}
\alias{examples}
\alias{example_data}
\title{Analyses, Devices and Examples}
\description{
What the installed Assay offers. Plugins are looked for when the package is loaded, also in the folders
that \env{ASSAY_PLUGIN_PATH} lists.
}
\usage{
analyses()
analysis_help(name)
devices()
examples()
example_data(name)
}
\arguments{
\item{name}{The name of an analysis, or of an example.}
}
\value{
\code{analyses}, \code{devices} and \code{examples} give data frames. If there is no GPU,
\code{devices} says why. \code{examples} has a call to try for each.

\code{example_data} gives a data frame or an image.

\code{analysis_help} prints the help of an analysis, also of one that was added after this package
was installed, which \code{help} does not know.
}
\seealso{\link{assay-package}}
\examples{
analyses()
devices()
str(example_data(examples()$name[1]))
}
