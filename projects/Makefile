# make 05                  run one project, from 01 to 12
# make all                 run them all
# make tetris              play Tetris on the CPUEmulator
# make tetris-gates        play it on the chips of projects 01 to 05; ARGS adds options to either
# make course COURSE=DIR   run the course's own tests on these solutions
#
# The tools must be on the PATH. The Makefile one folder up sees to that.

PYTHON ?= python3
BUILD ?= ../build
VMFLAGS ?= -O
OS_CLASSES := ../jack_os/n2t_jack_os/classes
PROJECTS := 01 02 03 04 05 06 07 08 09 10 11 12
TETRIS := $(BUILD)/09/Tetris.hack

.PHONY: all $(PROJECTS) tetris tetris-gates course
all: $(PROJECTS)

include hack.mk

01:
	HardwareSimulator 01

02:
	HardwareSimulator 02 --parts 01

03:
	HardwareSimulator 03 --parts 01 --parts 02

04:
	CPUEmulator 04

05:
	HardwareSimulator 05 --parts 01 --parts 02 --parts 03 --keys K,Y

06:
	Assembler 06
	for source in 06/*.asm; do TextComparer $${source%.asm}.hack $${source%.asm}.cmp || exit; done

07 08:
	VMEmulator $@
	for program in $@/*/; do VMTranslator $$program || exit; done
	CPUEmulator $@

09: $(TETRIS)
	JackCompiler 09/Queens
	VMEmulator 09/Queens

10:
	JackAnalyzer 10 --tokens
	for expected in 10/*.xml; do TextComparer 10/xml/$${expected#10/} $$expected || exit; done

11:
	JackCompiler 11/*/
	VMEmulator 11

12:
	VMEmulator --tests 12 $(OS_CLASSES)

tetris: $(TETRIS)
	CPUEmulator $< $(ARGS)

# The CPU's two registers are project 03's under other names. Only the ROM, screen and keyboard stay built in.
$(BUILD)/registers/%Register.hdl: 03/Register.hdl
	@mkdir -p $(@D)
	sed 's/CHIP Register/CHIP $*Register/' $< > $@

tetris-gates: $(TETRIS) $(BUILD)/registers/ARegister.hdl $(BUILD)/registers/DRegister.hdl
	HardwareSimulator 05/Computer.hdl --parts . --parts $(BUILD)/registers --rom $< $(ARGS)

course:
	$(if $(COURSE),,$(error name the course's folder: make course COURSE=DIR))
	$(PYTHON) check course "$(patsubst ~/%,$(HOME)/%,$(COURSE))"
