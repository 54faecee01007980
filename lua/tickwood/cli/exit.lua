-- Exit codes, and the messages that go with them.
local printable = require("tickwood.printable")

local exit = { OK = 0, FAULT = 1, USAGE = 2, WRONG_STATUS = 3, INTERRUPTED = 130 }

local Usage = {}

---Raises a complaint about the command line.
---@param format string
---@param ... any
function exit.usage(format, ...)
  error(setmetatable({ message = format:format(...) }, Usage))
end

---Writes to standard error, after what has been printed so far.
---@param message any
function exit.warn(message)
  io.stdout:flush()
  local text = type(message) == "string" and printable.lines(message) or printable.value(message)
  io.stderr:write("tickwood: ", text, "\n")
end

---Reports what was raised, and returns its exit code.
---@param raised any
---@return integer
function exit.report(raised)
  if getmetatable(raised) == Usage then
    exit.warn(raised.message .. "\nSee `tickwood --help`.")
    return exit.USAGE
  end
  exit.warn(raised)
  return exit.FAULT
end

return exit
