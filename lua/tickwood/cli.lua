-- The tickwood command: picks a subcommand, and turns what it raises into an exit code.
local require = require("tickwood.base.loader").require

local commands = require("tickwood.cli.commands")
local exit = require("tickwood.cli.exit")
local options = require("tickwood.cli.options")
local suggest = require("tickwood.base.suggest")

local cli = {}

local function find_command(name)
  local names = { "--help", "--version" }
  for _, command in ipairs(commands) do
    if command.name == name then
      return command
    end
    names[#names + 1] = command.name
  end
  local hint = name:find(".[./]") and "; to run a file, write: tickwood run " .. name
  exit.usage('there is no command "%s"%s', name, hint or suggest.hint(name, names))
end

local function overview()
  local rows = {}
  for index, command in ipairs(commands) do
    rows[index] = { command.name .. " " .. command.operands, command.summary }
  end
  return table.concat({
    "Usage: tickwood [COMMAND] [OPTIONS]",
    "Without a command, starts the REPL.\n",
    options.columns(rows),
    "\nFILE is a tree file (JSON or XML), a .lua script that returns a node, or - for",
    "standard input. `tickwood COMMAND --help` lists a command's options, and",
    "`tickwood --version` gives the version.\n",
    "Exit codes: 0 all is well; 1 a file is wrong or a node raised an error; 2 the",
    "command line is wrong; 3 the tree ended with the wrong status; 130 interrupted.",
  }, "\n")
end

local function dispatch(words)
  local first = words[1]
  if first == nil or first == "-" and words[2] == nil then
    return require("tickwood.repl").main()
  elseif first == "--version" or first == "-V" then
    local version = require("tickwood.terminal").version
    print(("tickwood %s (%s)"):format(version, jit and jit.version or _VERSION))
  elseif first == "--help" or first == "-h" or first == "help" then
    print(words[2] and options.help(find_command(words[2])) or overview())
  else
    local command = find_command(first)
    local settings, operands = options.parse(command, words)
    if not settings.help then
      return require("tickwood.cli." .. command.name)(operands, settings)
    end
    print(options.help(command))
  end
  return exit.OK
end

---@param words string[] The command line, without the program's name.
---@return integer code
function cli.main(words)
  local ok, result = pcall(dispatch, words)
  if not ok then
    return exit.report(result)
  end
  local flushed, message = io.stdout:flush()
  return flushed and result or exit.report("cannot write the output: " .. tostring(message))
end

return cli
