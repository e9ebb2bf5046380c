# Pattern rules for the Nand2Tetris tools. Copy this file, and put `include hack.mk` in your Makefile.
#
#   make build/Pong.hack        from the folder Pong/ of .jack or .vm files, or from Pong.vm or Pong.asm
#   make build/Pong.asm         the same, one stage short
#   make build/Pong.classes     the same, as far as build/Pong/*.vm
#   make build/02/ALU.passed    runs 02/ALU.tst, unless it has passed and nothing has changed since
#
# Set these before the include:
BUILD ?= build
# -O or -Os to optimise.
VMFLAGS ?=
TESTFLAGS ?=
# Folders whose chips serve as parts.
PARTS ?=

ifeq ($(filter-out $(realpath .) /,$(or $(realpath $(BUILD)),$(abspath $(BUILD)))),)
$(error BUILD must be a folder of its own, apart from the sources)
endif

.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PRECIOUS: $(BUILD)/%.classes $(BUILD)/%.asm
.PHONY: .changed

# The rules replace or delete only what they made. This list in BUILD has the checksum of each such file.
made_list = .made-by-hack.mk
is_listed = grep -qsxF -e "$$(cksum "./$$file")" $(made_list)
# A file of the list that a tool has built again since, by hand, is no newer than its map.
is_rebuilt = grep -qs " \./$$file$$" $(made_list) && [ -f "$$file.map" ] && ! [ "$$file" -nt "$$file.map" ]
for_each = (CDPATH= cd $(BUILD) && for file in $1; do [ ! -e "$$file" ] || $2 || exit; done)
refuse = echo "error: hack.mk did not make $(BUILD)/$$file: move it away, or set another BUILD" >&2; false
require_made = mkdir -p $(@D) && $(call for_each,$1,$(is_listed) || { $(is_rebuilt); } || { $(refuse); })
list_as_made = $(call for_each,$1,$(is_listed) || cksum "./$$file" >> $(made_list))

# A time stamp cannot show that a file is gone or that a flag is new, so a step also records what it was given.
recorded = $(shell cat $1 2>/dev/null)
if_not_recorded = $(if $(subst [$(strip $2)],,[$(call recorded,$1)]),.changed)

jack_classes = $(wildcard $1/*.jack)
vm_classes = $(filter-out $(patsubst %.jack,%.vm,$(jack_classes)),$(wildcard $1/*.vm))
# With no class, the rule asks for a file that is not there, and so does not apply.
classes = $(or $(sort $(jack_classes) $(vm_classes)),$1/Main.jack)
class_code = $(patsubst %.jack,%.vm,$(classes))
is_wanted = case " $(call class_code,$*) " in *" $$file "*) ;; *) false;; esac

# The folder is compiled whole, since a change to one class can make a call in another wrong.
$(BUILD)/%.classes: $$(call classes,$$*) $$(call if_not_recorded,$$@,$$(call classes,$$*))
	@$(call require_made,$*.classes $*/*.vm)
	$(if $(call jack_classes,$*),JackCompiler $* -g -o $(BUILD)/$*)
	$(if $(call vm_classes,$*),mkdir -p $(BUILD)/$* && cp -f $(call vm_classes,$*) $(BUILD)/$*)
	@$(call for_each,$*/*.vm,$(is_wanted) || rm -f "./$$file")
	@echo $(call classes,$*) > $@ && $(call list_as_made,$*.classes $*/*.vm)

define translate
@$(call require_made,$*.asm $*.asm.flags)
VMTranslator $1 $(VMFLAGS) -g -o $@
@echo translated $(VMFLAGS) > $@.flags && $(call list_as_made,$*.asm $*.asm.flags)
endef
if_new_flags = $(call if_not_recorded,$@.flags,translated $(VMFLAGS))

$(BUILD)/%.asm: $(BUILD)/%.classes $$(if_new_flags)
	$(call translate,$(BUILD)/$*)

$(BUILD)/%.asm: %.vm $$(wildcard $$*.jack) $$(if_new_flags)
	$(call translate,$<)

define assemble
@$(call require_made,$*.hack)
Assembler $< -g -o $@
@$(call list_as_made,$*.hack)
endef

$(BUILD)/%.hack: %.asm
	$(assemble)

$(BUILD)/%.hack: $(BUILD)/%.asm
	$(assemble)

# The tools allow two seconds between a source and what was built from it. Make would never ask again.
$(BUILD)/%.asm: export N2T_EXACT_TIMES = 1
$(BUILD)/%.passed: export N2T_EXACT_TIMES = 1

tested = $(sort $(wildcard $(addprefix $(dir $1)*,.cmp .hdl .asm .hack .vm .jack)) \
	$(if $(PARTS),$(shell find $(PARTS) -name '*.hdl')))
is_silent = $(findstring s,$(firstword -$(MAKEFLAGS)))

$(BUILD)/%.passed: %.tst $$(call tested,$$*) $$(call if_not_recorded,$$@,$$(call tested,$$*) $$(TESTFLAGS))
	@$(call require_made,$*.passed) && rm -f $@
	@tool=$$(HardwareSimulator --which $<) && set -- $< $(TESTFLAGS) && \
		case $$tool in Hardware*) set -- $(addprefix --parts ,$(PARTS)) "$$@";; esac && \
		$(if $(is_silent),,echo $$tool "$$@" &&) $$tool "$$@"
	@echo $(call tested,$*) $(TESTFLAGS) > $@ && $(call list_as_made,$*.passed)
