#include "engine/data/files/read.h"
