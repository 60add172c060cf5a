/* Other people's programs, as judges of the files that Assay writes. */
#pragma once

#include <glib.h>

/* The standard output of a program that must succeed. Its arguments end with NULL. */
char *run_tool (const char *program, ...) G_GNUC_NULL_TERMINATED;

/* What poppler reads in a PDF. */
char *read_pdf_text (const char *path);

/* Asserts the size of its page in mm; a height of 0 stands for any. */
void assert_pdf_size (const char *path, double width, double height);

/* Asserts that it has words, and that none is cut short, leaves the page or lies on another. */
void assert_pdf_is_legible (const char *path);

/* What an XPath expression gives for an XML file, which must be well-formed. */
char *query_xml (const char *path, const char *expression);

/* Puts this process and those that it starts in the German locale. Its own messages follow once it
 * calls assay_init_locale(). Skips the test and gives FALSE if there is no such locale. */
gboolean use_german_locale (void);
void use_plain_locale (void);
