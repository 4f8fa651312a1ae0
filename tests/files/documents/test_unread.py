"""Work that was not read is left for a person, and a short answer never is. The texts are model-written."""

import csv
import io

import pytest
import xlsxwriter

from rubricspace.files import read_answers, texts_to_score

NO_ANSWERS = r"""
https://docs.google.com/document/d/1abc/edit?usp=sharing
www.example.org/essay
docs.google.com/document/d/1abc
Here is the link: https://1drv.ms/w/s!Ab
Link to my summary - https://example.org/a.
Darwin summary: https://example.org/a
See attached
see attached.
Please see attachment
See attached file.
Attached.
Please find attached my essay on natural selection. Kind regards, Ada
Hi Mr. Smith, my answer is in the attached Word document. Thanks!
I have attached my Darwin summary as a PDF.
I uploaded a file instead.
My answer is in the file.
Answer in attachment
Sorry it's late, my wifi was down. I've attached my essay.
The text box wouldn't let me paste, see the PDF.
See my photo
I handed it in on paper.
File attached
I attached it
Please refer to the uploaded document for my answer.
I have submitted my summary as a file
Wrote mine in Word, should be attached to this submission
I ran out of space so I uploaded a Word file with my full analysis
Lab report attached, graphs on page 2
Emailed it to you last night because Moodle was down
I turned it in on paper during second period
No me dejaba escribir aquí, así que subí un PDF
Den Text habe ich Ihnen gestern per Mail geschickt
J'ai rendu ma copie sur papier ce matin
tinyurl.com/3xk9a
notes.webp
essay.docx
Darwin summary final (2).docx
Ada_Quill_Darwin.pdf
IMG_2041.JPG
essay.txt
Attachments: essay.docx (12 KB)
C:\Users\ada\Documents\essay.docx
[essay.pdf]
see essay.docx
Ver archivo adjunto
Adjunto mi resumen.
Mi respuesta está en el documento adjunto, gracias.
Véase el anexo
Siehe Anhang
s. Anhang
Anbei meine Zusammenfassung. Viele Grüße, Ada
Meine Antwort befindet sich in der angehängten Datei.
Die Lösung ist im Anhang.
Segue em anexo.
Ver ficheiro em anexo
Minha resposta está no arquivo anexado.
Voir pièce jointe
Bonjour, veuillez trouver ci-joint mon résumé. Cordialement, Ada
Ma réponse est dans le fichier joint.
Vedi allegato
In allegato il mio riassunto.
La mia risposta è nel file allegato, grazie.
Zie bijlage
Mijn antwoord staat in de bijlage.
Zie het bijgevoegde bestand. Groetjes, Ada
#NAME?
#¿NOMBRE?
#¡VALOR!
#WERT!
#NOM?
#NAAM?
#REF!
#DIV/0!
#N/A
#ERROR!
Err:509
Scanned with CamScanner
Escaneado con CamScanner
<p><a href="https://docs.example.org/1">My essay</a></p>
<p><a href="@@PLUGINFILE@@/a.docx">Darwin final</a></p>
<img src="a.png">
<p><video controls><source src="@@PLUGINFILE@@/a.mp4">@@PLUGINFILE@@/a.mp4</video></p>
<p>Here is a photo of my work.</p><p><img src="a.png" width="600" height="800"></p>
Please see the attached file for my summary of Darwin's theory of evolution.
See the attached document, I couldn't get it to paste in here.
I've uploaded my work as a Word doc.
My essay is attached below.
Attached is my summary. Thank you for the extension!
Submitted as attachment.
(see attachment)
SEE ATTACHED
see attatched
Pls see attached pdf
I did it in Google Docs: https://docs.google.com/document/d/1x/edit
Here's my doc https://docs.google.com/document/d/1x/edit let me know if you can't open it
You can find my answer at this link: https://example.org/a
<https://example.org/a>
[my essay](https://example.org/a)
https://example.org/a https://example.org/b
My answer is too long for this box so I attached it as a file.
I sent it to you by email.
The summary is in the Word file I uploaded.
Answer is in the PDF.
Check the attachment please
Look at the attachment
File is attached, thanks Mrs Jones
Attached is a photo of my handwritten answer.
Darwin essay attached.
summary_v2.docx; notes.pdf
Essay - Ada Quill.pdf
Darwin as a scientist.docx
Resumen Darwin.docx
Zusammenfassung_Müller.odt
Document1.docx (application/vnd.openxmlformats-officedocument.wordprocessingml.document)
Scan 2026-10-05 at 9.10.11.pdf
WhatsApp Image 2026-10-05 at 09.10.11.jpeg
@@PLUGINFILE@@/essay.docx
Le envío el resumen en el archivo adjunto.
Profe, le dejo el trabajo en PDF
Ver adjunto
Lo he subido como archivo.
Adjunto el archivo con la respuesta. Un saludo.
Siehe angehängte Datei.
Ich habe die Zusammenfassung als PDF hochgeladen.
Im Anhang finden Sie meine Antwort.
Siehe Datei
Sehr geehrte Frau Meier, anbei sende ich Ihnen meine Hausaufgabe. Mit freundlichen Grüßen Ada Quill
Segue o resumo em anexo, obrigada.
Resposta no anexo
Ver anexo
Enviei o trabalho em PDF.
Voir le fichier ci-joint.
Vous trouverez mon devoir en pièce jointe.
Cf. PJ
J'ai déposé mon travail en PDF.
Voir le document joint, merci.
Vedi file allegato.
Si veda l'allegato
Ho caricato il riassunto in PDF.
Buongiorno prof, le invio il compito in allegato.
Zie bijgevoegd document.
Ik heb mijn samenvatting als bijlage toegevoegd.
De samenvatting zit in het bestand.
In de bijlage vindt u mijn opdracht.
#VALORE!
#WAARDE!
#NOME?
#NUM!
#¡REF!
#ДЕЛ/0!
""".strip().splitlines()

ANSWERS = r"""
Mitochondria
N/A
None
42
No
I don't know
Attachment
Secure attachment
A link
PDF
A file
The file
index.html
Node.js
robots.txt
example.com
http://
#FF0000
#include
#1
Attached to the membrane
They are attached to the ER.
Ribosomes are attached.
My answer is that ribosomes are attached.
The tendon is attached to the bone.
The missing link
See
I see
Darwin saw a link between beaks and food.
Save it as report.pdf
The file is called report.docx
Use a .pdf
Water moves by osmosis. See the attached diagram.
Osmosis, see attached
Mitochondria https://en.wikipedia.org/wiki/Mitochondrion
Natural selection (see https://example.org/a)
Charles Darwin (https://example.org/a)
42, see attached
Hello world
Thanks
It is scanned with an MRI scanner.
Scanned by a barcode scanner
Der Anhang
Die Sehne ist am Knochen angehängt.
Un enlace covalente
Enlace iónico
Le lien
Il collegamento
Una foto
Het bestand
In a file
On paper
By email
Paper
Photosynthesis
It was enclosed.
Enclosed
The document is the Magna Carta.
My work
Work
Subida
The answer is a link
Image below the lens
The image is here
Upload
<p><a href="https://en.wikipedia.org/wiki/X">Natural selection</a></p>
<p>Osmosis <img class="icon emoticon" src="s.png"></p>
<p>Water moves towards the saltier side.</p><p><img src="a.png"></p>
It is in the nucleus.
See the light
My cat
The link is strong.
A hyperlink
Here
The enzyme is attached.
It attaches to the receptor.
Attachment theory
I added salt to the solution
I attached the wire to the battery
Wallace sent Darwin a paper by mail
You can compress a file before it is sent
Il a envoyé le texte à Lyell
Bowlby's attachment
Check the file permissions
Open the file
Read the file
Click the link
Use a link
The document
In the document head
Upload it
Drive
Hard drive
Google Drive
Dropbox
A joint
The hip joint
A scan
CT scan
The text is in the image
Find the file
Work is done
A PDF file
JPEG
.docx
main.py
style.css
192.168.0.1
ada@example.org
It links to www.example.com through DNS
El enlace
Los enlaces de hidrógeno
Es un archivo
Das Bild
Die Anlage
Ein Dokument
Le fichier
Un lien
Une liaison
Il file
Een bijlage
De afbeelding
O arquivo
A ligação
Ma foi
Mi casa
Beste Bedingungen
The final version is uploaded to the server.
Data is uploaded
It is uploaded
He is attached to his mother.
I am attached to my family
Error
#hashtag
#5
Err
Sorry, I don't know.
Sorry, I did not read the document.
I couldn't open the file
I can't see the picture
The link does not work
Thanks to natural selection, see attached
The answer is 42 (see attached)
My answer is Darwin, see https://example.org/a
""".strip().splitlines()


@pytest.fixture(params=["cells", "files"])
def read_all(request):
    def read_all(texts):
        if request.param == "files":
            names = (
                f"{number}.{'html' if text[:2] in ('<p', '<i') else 'txt'}"
                for number, text in enumerate(texts)
            )
            return read_answers(
                [(name, text.encode("utf-8-sig")) for name, text in zip(names, texts, strict=True)]
            )
        buffer = io.StringIO()
        csv.writer(buffer).writerows([("id", "text"), *enumerate(texts)])
        return read_answers(("a.csv", buffer.getvalue().encode()))

    return read_all


def test_links_notes_file_names_and_errors_are_never_scored(read_all):
    scored = zip(NO_ANSWERS, texts_to_score(read_all(NO_ANSWERS)), strict=True)
    assert [given for given, text in scored if text is not None] == []


def test_short_answers_are_answers(read_all):
    scored = zip(ANSWERS, texts_to_score(read_all(ANSWERS)), strict=True)
    assert [given for given, text in scored if not text] == []


def test_the_reason_quotes_the_link(read_cell):
    assert "https://docs.example.org/d/1" in read_cell("Ada Quill\nhttps://docs.example.org/d/1")[2]


def test_a_covering_note_does_not_hold_back_its_file(make):
    files = {
        "Eva Roy_11_assignsubmission_onlinetext/onlinetext.html": "<p>See attached.</p>",
        "Eva Roy_11_assignsubmission_file/a.txt": "Water moves.",
    }
    assert "Water moves." in texts_to_score(read_answers(("all.zip", make.zip(files))))[0]


def test_a_workbook_s_error_is_no_blank(read):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["id", "a"])
        sheet.write(0, 1, "text")
        sheet.write_formula(1, 1, "=-water", None, "#NAME?")
    assert "#NAME?" in read("a.xlsx", buffer.getvalue())[2]
