@echo off
rem Double-click this file. If Windows says that it protected your PC: "More info", then "Run anyway".
rem It installs what is missing into one folder, apart from the saved games, then opens the dashboard.
setlocal
title Pisti Scorekeeper
pushd "%~dp0"
set "program=%LOCALAPPDATA%\pisti-program"
set "python=%program%\environment\Scripts\python.exe"
set "installed=%program%\installed.toml"

set "advice=Pisti is still inside its ZIP file: right-click that file, choose Extract All, and start Pisti in the new folder."
if not exist pyproject.toml goto stop

set "advice=Pisti needs 64-bit Windows on an Intel or AMD processor, not ARM: use another computer."
if /i not "%PROCESSOR_ARCHITECTURE%"=="AMD64" goto stop
if /i "%PROCESSOR_IDENTIFIER:~0,3%"=="ARM" goto stop

rem onnxruntime's wheel needs these and does not carry them.
set "advice=Pisti needs Microsoft's Visual C++ runtime: install it from https://aka.ms/vs/17/release/vc_redist.x64.exe and start Pisti again."
if not exist "%SystemRoot%\System32\msvcp140.dll" goto stop
if not exist "%SystemRoot%\System32\msvcp140_1.dll" goto stop
set "runtime_advice=%advice%"

if not exist "%installed%" goto install
"%python%" -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], shallow=False))" pyproject.toml "%installed%" 2>nul
if "%errorlevel%"=="0" goto run

:install
set "advice=Pisti could not be set up: check the internet connection and that 2 GB is free, then start it again."
set "UV_PYTHON_INSTALL_DIR=%program%\python"
set "UV_CACHE_DIR=%program%\downloads"
set "UV_UNMANAGED_INSTALL=%program%\uv"
set "PATH=%PATH%;%program%\uv"
if exist "%installed%" del "%installed%"
echo Setting Pisti up. This happens once, needs the internet, and takes a few minutes.

echo Step 1 of 3: the installer
call uv --version >nul 2>nul
if not "%errorlevel%"=="0" powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"
call uv --version >nul 2>nul
if not "%errorlevel%"=="0" goto stop

echo Step 2 of 3: Python
"%python%" -c "pass" >nul 2>nul
if not "%errorlevel%"=="0" call uv venv --clear --no-project --python cpython-3.12-windows-x86_64-none "%program%\environment"
if not "%errorlevel%"=="0" goto stop

echo Step 3 of 3: the parts that read the cards and show the score
call uv pip install --python "%python%" --only-binary :all: --compile-bytecode --requirements pyproject.toml
if not "%errorlevel%"=="0" goto stop
call uv pip install --python "%python%" --quiet --no-deps .
if not "%errorlevel%"=="0" goto stop

rem A runtime that is there may still be too old.
set "advice=%runtime_advice%"
"%python%" -c "import onnxruntime" >nul 2>nul
if not "%errorlevel%"=="0" goto stop
copy /y /b pyproject.toml "%installed%" >nul

:run
echo Starting Pisti. Leave this window open while you play.
set "advice=Pisti has stopped, for the reason above. If it will not start, delete the folder %%LOCALAPPDATA%%\pisti-program and try again."
rem From this folder, so that a newer download runs its own code.
"%python%" -m pisti %*
if "%errorlevel%"=="0" exit /b 0

:stop
echo.
echo %advice%
pause
exit /b 1
