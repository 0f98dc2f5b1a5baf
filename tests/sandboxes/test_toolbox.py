import zipfile

from tests.sandboxes.shell import run, workspace

REPORT = """
import docx, matplotlib.pyplot as plt, pandas, pptx, pypdf, xlrd, yaml
from reportlab.platypus import Image, SimpleDocTemplate, Table

sales = pandas.DataFrame({"region": ["North", "South", "North"], "amount": [1, 20, 300]})
sales.to_excel("sales.xlsx", index=False)
totals = pandas.read_excel("sales.xlsx").groupby("region").amount.sum()
totals.plot.bar()
plt.savefig("chart.png")

document = docx.Document()
document.add_picture("chart.png")
document.save("report.docx")
deck = pptx.Presentation()
deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_picture("chart.png", 0, 0)
deck.save("report.pptx")
SimpleDocTemplate("report.pdf").build([Table(list(totals.items())), Image("chart.png", 200, 150)])
print(*pypdf.PdfReader("report.pdf").pages[0].extract_text().split())
"""


async def test_a_table_becomes_a_chart_and_office_files_with_no_network(sandbox):
    finished = await run(sandbox, f"python - <<'END'\n{REPORT}\nEND", timeout=100)

    assert finished["head"].splitlines()[-1] == "North 301 South 20", finished["head"]
    chart = (workspace(sandbox) / "chart.png").read_bytes()
    for name, part in (("report.docx", "word"), ("report.pptx", "ppt")):
        with zipfile.ZipFile(workspace(sandbox) / name) as file:
            assert file.read(f"{part}/media/image1.png") == chart
