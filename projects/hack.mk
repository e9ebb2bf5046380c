# Pattern rules for the Nand2Tetris tools. Copy this file, and put `include hack.mk` in your Makefile.
#
#   make build/Pong.hack        from the folder Pong/ of .jack or .vm files, or from Pong.vm or Pong.asm
#   make build/Pong.asm         the same, one stage short
#   make build/Pong.classes     the same, as far as build/Pong/*.vm
#   make build/02/ALU.passed    runs 02/ALU.tst, unless it has passed and nothing has changed since
#
# Set these before the include:
BUILD ?= build
VMFLAGS ?= -O
TESTFLAGS ?=
# Folders whose chips serve as parts.
PARTS ?=

ifeq ($(filter-out $(CURDIR) /,$(abspath $(BUILD))),)
$(error BUILD must be a folder of its own: these rules delete files in it)
endif

.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PRECIOUS: $(BUILD)/%.classes $(BUILD)/%.asm
.PHONY: .changed

# A time stamp cannot show that a file is gone or that a flag is new, so a step also records what it was given.
recorded = $(shell cat $1 2>/dev/null)
if_not_recorded = $(if $(subst [$(strip $2)],,[$(call recorded,$1)]),.changed)

jack_classes = $(wildcard $1/*.jack)
vm_classes = $(filter-out $(patsubst %.jack,%.vm,$(jack_classes)),$(wildcard $1/*.vm))
# With no class, the rule asks for a file that is not there, and so does not apply.
classes = $(or $(sort $(jack_classes) $(vm_classes)),$1/Main.jack)

# The folder is compiled whole, since a change to one class can make a call in another wrong.
$(BUILD)/%.classes: $$(call classes,$$*) $$(call if_not_recorded,$$@,$$(call classes,$$*))
	@mkdir -p $(BUILD)/$* && rm -f $@ $(BUILD)/$*/*.vm $(BUILD)/$*/*.vm.map
	$(if $(call vm_classes,$*),cp $(call vm_classes,$*) $(BUILD)/$*)
	$(if $(call jack_classes,$*),JackCompiler $* -g -o $(BUILD)/$*)
	@echo $(call classes,$*) > $@

define translate
VMTranslator $1 $(VMFLAGS) -g -o $@
@echo translated $(VMFLAGS) > $@.flags
endef
if_new_flags = $(call if_not_recorded,$@.flags,translated $(VMFLAGS))

$(BUILD)/%.asm: $(BUILD)/%.classes $$(if_new_flags)
	$(call translate,$(BUILD)/$*)

$(BUILD)/%.asm: %.vm $$(if_new_flags)
	$(call translate,$<)

$(BUILD)/%.hack: %.asm
	Assembler $< -g -o $@

$(BUILD)/%.hack: $(BUILD)/%.asm
	Assembler $< -g -o $@

simulator = $(if $(shell grep -lw vmstep $1),VMEmulator,$(if $(shell grep -lw ticktock $1),CPUEmulator,$(hardware)))
hardware = HardwareSimulator$(foreach folder,$(PARTS), --parts $(folder))
tested = $(sort $(wildcard $(addprefix $(dir $1)*,.cmp .hdl .asm .hack .vm)) \
	$(if $(PARTS),$(shell find $(PARTS) -name '*.hdl')))

$(BUILD)/%.passed: %.tst $$(call tested,$$*) $$(call if_not_recorded,$$@,$$(call tested,$$*) $$(TESTFLAGS))
	@mkdir -p $(@D) && rm -f $@
	$(call simulator,$<) $< $(TESTFLAGS)
	@echo $(call tested,$*) $(TESTFLAGS) > $@
