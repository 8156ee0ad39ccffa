/* The reader and the expander that configuration and submit files share. */
#pragma once
