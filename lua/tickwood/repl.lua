-- The REPL: reads statements, runs them, and prints their values.
local require = require("tickwood.base.loader").require

local Input = require("tickwood.repl.input")
local bt = require("tickwood")
local complete = require("tickwood.repl.complete")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local exit = require("tickwood.cli.exit")
local help = require("tickwood.repl.help")
local printable = require("tickwood.base.printable")
local statement = require("tickwood.repl.statement")
local terminal = require("tickwood.terminal")

local repl = {}

local TABLE_DEPTH, TABLE_ENTRIES = 3, 30

local function shown(value)
  local sort = core.type(value)
  local is_live_agent = sort == "agent" and pcall(core.program, value)
  if is_live_agent or sort == "blackboard" or description.is_node(value) then
    return value:Draw({ color = "auto" })
  elseif type(value) == "string" then
    return printable.lines(value)
  end
  return printable.value(value, TABLE_DEPTH, TABLE_ENTRIES)
end

local function print_values(...)
  local texts, separator = {}, "\t"
  for index = 1, select("#", ...) do
    texts[index] = shown((select(index, ...)))
    separator = texts[index]:find("\n") and "\n" or separator
  end
  if #texts > 0 then
    print(table.concat(texts, separator))
    rawset(_G, "_", (...))
  end
end

local function evaluate(chunk)
  print_values(chunk())
end

local function report(raised)
  exit.warn(raised, "error")
end

local function prepare_globals()
  for name, value in pairs(bt) do
    rawset(_G, name, value)
  end
  rawset(_G, "bt", bt)
  rawset(_G, "help", help)
  -- Compiled code never calls the hook through which Ctrl-C stops a loop.
  if jit then
    jit.off()
    jit.flush()
  end
end

-- Returns a chunk; false after a syntax error or Ctrl-C; or nil at the end of the input.
local function read_chunk(input, subject)
  local lines = {}
  while true do
    local line, interrupted = input:read(#lines == 0 and "> " or ">> ")
    if interrupted then
      return false
    elseif not line and #lines == 0 then
      return nil
    end
    lines[#lines + 1] = line
    local chunk, detail, unfinished = statement.compile(table.concat(lines, "\n"), subject)
    if not (unfinished and line) then
      input:remember(lines)
      if not chunk then
        report(detail)
        return false
      end
      return chunk, detail
    end
  end
end

---Runs until the end of the input. Piped input fails if any statement did.
---@return integer code
function repl.main()
  prepare_globals()
  local input = Input.open(complete)
  local failed, subject = false, nil
  while true do
    local chunk, next_subject = read_chunk(input, subject)
    if chunk == nil then
      return failed and not input.interactive and exit.FAULT or exit.OK
    elseif chunk then
      local ok, raised
      if input.interactive then
        ok, raised = terminal.interruptible(evaluate, chunk)
      else
        ok, raised = xpcall(evaluate, debug.traceback, chunk)
      end
      if not ok then
        report(raised)
      end
      failed, subject = failed or not ok, ok and next_subject or subject
      io.stdout:flush()
    else
      failed = true
    end
  end
end

return repl
