# "make" builds the folder autocorrelation/, and "make install" copies it to your own plugins.
name = autocorrelation
PLUGINDIR ?= $(or $(XDG_DATA_HOME),$(HOME)/.local/share)/assay/plugins
CFLAGS ?= -O2 -Wall

all: $(name)/$(name).so $(name)/locale/de/LC_MESSAGES/$(name).mo

$(name)/$(name).so: $(name).c
	mkdir -p $(@D)
	$(CC) $(CFLAGS) -shared -fPIC -fvisibility=hidden -o $@ $< \
	  $$(pkg-config --cflags --libs assay) -lm

$(name)/locale/%/LC_MESSAGES/$(name).mo: %.po
	mkdir -p $(@D)
	msgfmt --check-format -o $@ $<

# Writing into the old file would crash an Assay that has it loaded.
install: all
	mkdir -p "$(PLUGINDIR)"
	cp -R --remove-destination $(name) "$(PLUGINDIR)"

.PHONY: all install
