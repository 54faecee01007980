-- Loads the parts that are wanted only on first use.
return { load = require("tickwood.base.loader").require }
