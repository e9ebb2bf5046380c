/* A plain Hack interpreter, to measure the emulator against: yardstick X.hack CYCLES prints its seconds. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint16_t rom[65536];
int16_t ram[65536];

static inline int16_t compute(unsigned comp, int16_t d, int16_t y) {
    switch (comp) {
    case 052: return 0;
    case 077: return 1;
    case 072: return -1;
    case 014: return d;
    case 060: return y;
    case 015: return ~d;
    case 061: return ~y;
    case 017: return -d;
    case 063: return -y;
    case 037: return d + 1;
    case 067: return y + 1;
    case 016: return d - 1;
    case 062: return y - 1;
    case 002: return d + y;
    case 023: return d - y;
    case 007: return y - d;
    case 000: return d & y;
    default: return d | y;
    }
}

int main(int argc, char **argv) {
    FILE *file = argc == 3 ? fopen(argv[1], "r") : NULL;
    if (!file) return 2;
    char line[64];
    for (int address = 0; address < 32768 && fgets(line, sizeof line, file); address++)
        rom[address] = strtol(line, NULL, 2);

    uint16_t a = 0, pc = 0;
    int16_t d = 0;
    clock_t began = clock();
    for (long long cycles = atoll(argv[2]); cycles > 0; cycles--) {
        uint16_t word = rom[pc++];
        if (word < 0x8000) {
            a = word;
            continue;
        }
        int16_t out = compute(word >> 6 & 077, d, word & 0x1000 ? ram[a] : a);
        if (word & (out < 0 ? 4 : out == 0 ? 2 : 1)) pc = a;
        if (word & 8) ram[a] = out;
        if (word & 16) d = out;
        if (word & 32) a = out;
    }
    printf("%f\n", (double)(clock() - began) / CLOCKS_PER_SEC);
    return 0;
}
